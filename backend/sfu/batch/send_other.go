//go:build !linux

package batch

type scratch struct{}

var sendFast = sendPlainly
