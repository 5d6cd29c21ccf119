// Package leaked knows the 30,000 passwords that are most common in leaks. The list is zxcvbn's; see LICENSE.
//
// It is a file here because zxcvbn's package builds six such lists in memory when the program starts, used or not.
package leaked

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed passwords.txt
var passwords string

// Has reports whether a password in lower case is on the list.
func Has(password string) bool { return slices.Contains(strings.Fields(passwords), password) }
