// Package action says what an action is: its name, schemas, capability and deadline, and how it fails.
package action

import (
	"context"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"deskhand/core/policy"
)

// Prefix starts the full name of every action.
const Prefix = "arinova.local."

// Info describes an action to agents.
type Info struct {
	// Name is without the prefix.
	Name        string
	Description string
	// Needs is empty for an action that every agent may call.
	Needs policy.Capability
	// Deadline is the registry's deadline for one call. Nil means 30 seconds.
	Deadline func(Limits) time.Duration
	// MaxArgumentsBytes is 64 KiB if left out.
	MaxArgumentsBytes int
	// ReadOnly actions change nothing. Destructive ones may change or end what exists.
	// Idempotent ones do nothing more when repeated. OpenWorld ones may reach beyond this computer.
	ReadOnly, Destructive, Idempotent, OpenWorld bool
}

// Limits are the deadlines that the owner set.
type Limits struct{ Run, Job time.Duration }

// Call is what an action knows of the call that it serves.
type Call struct {
	Agent   policy.Agent
	Folders policy.Folders
	Limits  Limits
	// DryRun says that the plan will not run. Otherwise a costly check that running makes anyway can be left to it.
	DryRun bool
	// Continue runs work that goes on after the answer. What that returns replaces the call's record in the history.
	Continue func(work func() (Record, error))
	// Mask hides the secrets in text that is to be stored.
	Mask func(string) string
}

// Plan is a call that has passed the action's checks and has done nothing yet.
type Plan[Out any] struct {
	// Timeout is the call's own limit, if it has one. The registry's deadline cuts a longer one.
	Timeout time.Duration
	// Launch is the program that Run will start, which is subject to the agent's command list.
	Launch *policy.Launch
	// Run does the work, and returns soon after ctx ends. If it fails then, the engine answers with the reason
	// that ctx ended, and with the details of Run's error. Past its deadline a call is never a success.
	Run func(ctx context.Context) (Out, error)
}

// Record is what the history keeps of a result.
type Record struct {
	Output   string
	Cwd      string
	ExitCode *int
	Signal   string
}

// Recorder is a result, or the details of an error, that chooses its own record. Any other is kept as JSON.
type Recorder interface{ Record() Record }

// Untrusted is embedded in a result that holds outside text, and marks it so.
type Untrusted struct {
	// With the name of its struct, the field would be hidden from the schema.
	Mark alwaysTrue `json:"untrusted"`
}

type alwaysTrue bool

func (alwaysTrue) MarshalJSON() ([]byte, error) { return []byte("true"), nil }

// Action is one thing that an agent can ask for.
type Action struct {
	Info
	// InputSchema and OutputSchema are derived on first use. Callers do not change them.
	InputSchema, OutputSchema func() *jsonschema.Schema

	parameters []parameter
	decode     func(arguments []byte) (any, error)
	prepare    func(ctx context.Context, call *Call, in any) (Plan[any], error)
}

// New declares an action by the Go types of its arguments and its result.
//
// A field is optional if its json tag has omitzero. Its jsonschema tag describes it, an enum tag lists its
// values with commas between, a min tag gives its least value, and history:"size" keeps all but its size out of the history.
//
// prepare makes every check that it can, and changes nothing: a dry run stops after it.
func New[In, Out any](info Info, prepare func(ctx context.Context, call *Call, in In) (Plan[Out], error)) *Action {
	if info.Deadline == nil {
		info.Deadline = func(Limits) time.Duration { return 30 * time.Second }
	}
	if info.MaxArgumentsBytes == 0 {
		info.MaxArgumentsBytes = 64 << 10
	}
	a := &Action{Info: info, parameters: parametersOf(reflect.TypeFor[In]())}
	a.InputSchema = sync.OnceValue(func() *jsonschema.Schema { return inputSchema[In](a.parameters) })
	a.OutputSchema = sync.OnceValue(outputSchema[Out])
	a.decode = func(arguments []byte) (any, error) {
		var in In
		err := a.decodeInto(&in, arguments)
		return in, err
	}
	a.prepare = func(ctx context.Context, call *Call, in any) (Plan[any], error) {
		plan, err := prepare(ctx, call, in.(In))
		run := func(ctx context.Context) (any, error) { return plan.Run(ctx) }
		return Plan[any]{Timeout: plan.Timeout, Launch: plan.Launch, Run: run}, err
	}
	return a
}

// FullName is the name on the wire.
func (a *Action) FullName() string { return Prefix + a.Name }

// FullName adds the prefix to a name that lacks it.
func FullName(name string) string { return Prefix + strings.TrimPrefix(name, Prefix) }

// Decode validates a call's arguments, and returns them in the form that Prepare takes.
func (a *Action) Decode(arguments []byte) (any, error) { return a.decode(arguments) }

// Prepare makes the action's checks, and changes nothing.
func (a *Action) Prepare(ctx context.Context, call *Call, decoded any) (Plan[any], error) {
	return a.prepare(ctx, call, decoded)
}
