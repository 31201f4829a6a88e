package host

import (
	"context"

	"deskhand/core/api"
	"deskhand/core/doctor"
	"deskhand/core/jobs"
	"deskhand/core/server"
	"deskhand/platform/apps/gnome"
)

// ownerRoutes joins each operation of the owner API to the part that does it.
func (h *Host) ownerRoutes() *server.Owner {
	o, e := server.NewOwner(&h.feed, h.Status, h.done), h.engine
	server.Handle(o, api.GetStatus, always(h.Status))
	server.Handle(o, api.Pause, always(func() api.Ack { return e.SetPaused(true) }))
	server.Handle(o, api.Resume, always(func() api.Ack { return e.SetPaused(false) }))
	server.Handle(o, api.Quit, always(func() []api.Job {
		h.stop()
		return h.leftovers
	}))
	server.Handle(o, api.RaiseWindow, plain(func(r api.Raise) (api.None, error) {
		h.feed.Raise(r.Screen)
		return api.None{}, nil
	}))

	server.Handle(o, api.ListAgents, always(e.Agents))
	server.Handle(o, api.AddAgent, plain(e.AddAgent))
	server.Handle(o, api.SetAgent, plain(e.SetAgent))
	server.Handle(o, api.RemoveAgent, plain(e.RemoveAgent))
	server.Handle(o, api.AgentToken, plain(e.AgentToken))

	server.Handle(o, api.ListCalls, h.history.Calls)
	server.Handle(o, api.ClearCalls, e.ClearCalls)
	server.Handle(o, api.ListNotifications, h.history.Notifications)
	server.Handle(o, api.ClearNotifications, e.ClearNotifications)
	server.Handle(o, api.MarkRead, plain(func(through int64) (api.None, error) { return api.None{}, h.history.MarkRead(through) }))

	server.Handle(o, api.ListJobs, always(func() []api.Job { return h.jobs.List(jobs.Anyone) }))
	server.Handle(o, api.JobOutput, plain(func(ref api.Ref) (api.Output, error) {
		job, err := h.jobs.Find(jobs.Anyone, ref.ID)
		if err != nil {
			return api.Output{}, err
		}
		return job.Tail(), nil
	}))
	server.Handle(o, api.StopJob, plain(e.StopJob))
	server.Handle(o, api.StopAll, always(e.StopAll))

	server.Handle(o, api.ListApprovals, always(e.Approvals))
	server.Handle(o, api.Decide, plain(e.Decide))

	server.Handle(o, api.ListSettings, always(h.listSettings))
	server.Handle(o, api.SetSetting, plain(h.set))

	server.Handle(o, api.Doctor, func(ctx context.Context, _ api.None) ([]api.Finding, error) {
		return doctor.Examine(ctx, doctor.Patient{Env: h.env(), Desktop: h.desktop, Status: h.Status()}), nil
	})
	server.Handle(o, api.SetupGNOME, func(ctx context.Context, _ api.None) (api.None, error) {
		return api.None{}, gnome.Install(ctx, h.env())
	})
	return o
}

// plain fits an operation that cannot be cancelled.
func plain[In, Out any](do func(In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(_ context.Context, in In) (Out, error) { return do(in) }
}

// always fits an operation that takes nothing and cannot fail.
func always[Out any](do func() Out) func(context.Context, api.None) (Out, error) {
	return func(context.Context, api.None) (Out, error) { return do(), nil }
}
