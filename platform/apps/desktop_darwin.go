package apps

import (
	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/appkit"
	"deskhand/platform/apps/macos"
)

func system(env func() []string) (adapter.Windows, adapter.Catalog) {
	return macos.New(appkit.Workspace{}, env)
}
