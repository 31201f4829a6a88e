// Package builtin declares Deskhand's actions, a file each.
package builtin

import (
	"deskhand/core/action"
	"deskhand/core/childenv"
	"deskhand/core/jobs"
	"deskhand/core/notifications"
	"deskhand/platform/apps"
)

// Services are what the actions work with. With none, the registry can be described but not called.
type Services struct {
	Jobs          *jobs.Table
	ChildEnv      *childenv.Source
	Desktop       *apps.Desktop
	Notifications *notifications.Sender
	// OwnerEnv gives the owner's full environment.
	OwnerEnv func() []string
}

// Registry returns every action.
func Registry(s Services) action.Registry {
	return action.Registry{
		agentInfo(),
		shellRun(s.Jobs, s.ChildEnv),
		shellWhich(s.ChildEnv),
		shellStart(s.Jobs, s.ChildEnv, s.Notifications),
		shellRead(s.Jobs),
		shellWrite(s.Jobs),
		shellStop(s.Jobs),
		shellJobs(s.Jobs),
		fsList(),
		fsRead(),
		fsWrite(s.Jobs),
		fsEdit(),
		appList(s.Desktop),
		appOpen(s.Desktop),
		appActivate(s.Desktop),
		appClose(s.Desktop),
		systemOpenURL(s.OwnerEnv),
		systemNotify(s.Notifications),
	}
}

// noArguments is the input of an action that takes none.
type noArguments struct{}
