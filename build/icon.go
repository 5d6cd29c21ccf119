// Package build holds what packages are made from. The desktop app takes its icon from here.
package build

import _ "embed" // for the directive

// Icon is the product's icon, as a PNG.
//
//go:embed appicon.png
var Icon []byte
