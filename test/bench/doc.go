// Package bench times every action through every interface, in turns with the bare OS call and with other MCP servers.
// docs/performance.md has the method and the figures.
package bench
