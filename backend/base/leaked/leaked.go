// Package leaked knows the 30,000 passwords that are most common in leaks. The list is zxcvbn's; see LICENSE.
//
// It is a file here because zxcvbn's package builds six such lists in memory when the program starts, used or not.
package leaked

import (
	_ "embed"
	"strings"
)

//go:embed passwords.txt
var passwords string

// Has reports whether a password in lower case is on the list.
func Has(password string) bool {
	for listed := range strings.FieldsSeq(passwords) {
		if listed == password {
			return true
		}
	}
	return false
}
