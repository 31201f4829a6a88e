//go:build linux

package desktop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/godbus/dbus/v5"
)

const servicesFolder = ".local/share/dbus-1/services"

// The bus starts only the services in the session's own folder, so that one which a test leaves out stays out.
const busConfig = `<busconfig>
  <type>session</type>
  <listen>%s</listen>
  <auth>EXTERNAL</auth>
  <servicedir>%s</servicedir>
  <policy context="default">
    <allow user="*"/>
    <allow own="*"/>
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
  </policy>
</busconfig>`

func (s *Session) startBus() {
	s.t.Helper()
	address := "unix:path=" + filepath.Join(s.Getenv("XDG_RUNTIME_DIR"), "bus")
	s.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
	services := filepath.Join(s.Home, servicesFolder)
	s.must(os.MkdirAll(services, 0o755))
	config := s.WriteFile(".config/bus.conf", fmt.Sprintf(busConfig, address, services))
	daemon := s.Start("dbus-daemon", "--nofork", "--print-address", "--config-file="+config)
	s.WaitFor("the session bus", func() bool { return strings.Contains(daemon.Log(), "guid=") })
}

// Bus returns a new connection to the session bus, which is closed when the test ends.
func (s *Session) Bus() *dbus.Conn {
	s.t.Helper()
	conn, err := dbus.Connect(s.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	s.must(err)
	s.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// OfferService lets the bus start a command line when the name is first called, with the session's present environment.
func (s *Session) OfferService(name, commandLine string) {
	s.t.Helper()
	s.offer(name+".service", fmt.Sprintf("[D-BUS Service]\nName=%s\nExec=%s\n", name, commandLine))
}

// OfferSystemService is OfferService for a file in /usr/share/dbus-1/services.
func (s *Session) OfferSystemService(file string) {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join("/usr/share/dbus-1/services", file))
	s.must(err)
	s.offer(file, string(content))
}

func (s *Session) offer(file, content string) {
	s.t.Helper()
	s.WriteFile(filepath.Join(servicesFolder, file), content)
	env := map[string]string{}
	for _, variable := range s.Env() {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	bus := s.Bus().BusObject()
	s.must(bus.Call("org.freedesktop.DBus.UpdateActivationEnvironment", 0, env).Err)
	s.must(bus.Call("org.freedesktop.DBus.ReloadConfig", 0).Err)
}

// WaitForName waits until a name on the bus has an owner or, with owned false, has none.
func (s *Session) WaitForName(name string, owned bool) {
	s.t.Helper()
	bus := s.Bus().BusObject()
	s.WaitFor(fmt.Sprintf("%s to be owned: %t", name, owned), func() bool {
		var has bool
		return bus.Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&has) == nil && has == owned
	})
}
