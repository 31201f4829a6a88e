package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"deskhand/core/action"
	"deskhand/core/home"
	"deskhand/core/policy"
)

// ErrLost says that the engine went away after a request had been sent.
var ErrLost = errors.New("the connection to Deskhand was lost before it answered, so the request may or may not have taken effect. Check before you send it again")

// Client talks to whichever engine has the data folder at the time of each request, and never sends one twice.
// A refusal is an *action.Error. With no engine, the error is home.ErrNotRunning and nothing was sent.
type Client struct {
	dir       home.Dir
	agent     string
	transport *http.Transport
}

// Owner returns a client of the owner API. It refuses inside a command that an agent started.
func Owner(dir home.Dir) (*Client, error) {
	if err := CheckOwner(); err != nil {
		return nil, err
	}
	return newClient(dir, ""), nil
}

// CheckOwner refuses inside a command that an agent started.
func CheckOwner() error {
	if agent := os.Getenv(home.AgentVariable); agent != "" {
		return action.Errorf(action.PermissionDenied, "this is for the owner, and it was started by the agent %q. Ask the owner to do it.", agent)
	}
	return nil
}

// AsAgent returns a client that calls actions as the named agent. Inside a command that an agent started, it can be no other.
func AsAgent(dir home.Dir, name string) (*Client, error) {
	name = policy.Name(name)
	if name == "" {
		return nil, action.Errorf(action.InvalidArguments, "no agent is named. Pass --agent with a name from `deskhand agent list`.")
	}
	if agent := os.Getenv(home.AgentVariable); agent != "" && agent != name {
		return nil, action.Errorf(action.PermissionDenied, "this was started by the agent %q, which cannot act as %q. Pass --agent %s.", agent, name, agent)
	}
	return newClient(dir, name), nil
}

func newClient(dir home.Dir, agent string) *Client {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) { return dialEngine(ctx, dir) }
	return &Client{dir: dir, agent: agent, transport: &http.Transport{DialContext: dial, DisableCompression: true, MaxIdleConnsPerHost: 16}}
}

// dialEngine returns a connection only if the engine was alive both before and after it was made.
// The port was then the engine's own, so the connection can be trusted with a token for as long as it lasts.
func dialEngine(ctx context.Context, dir home.Dir) (net.Conn, error) {
	before, err := dir.Endpoint()
	if err != nil {
		return nil, unsentError{err}
	}
	address, err := url.Parse(before.URL)
	if err != nil {
		return nil, unsentError{err}
	}
	conn, err := (&net.Dialer{KeepAlive: -1}).DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", address.Port()))
	if after, _ := dir.Endpoint(); after != before {
		if err == nil {
			_ = conn.Close()
		}
		return nil, unsentError{home.ErrNotRunning}
	}
	if err != nil {
		return nil, unsentError{fmt.Errorf("the engine runs but cannot be reached: %w. Check that this program may use the loopback network", err)}
	}
	return conn, nil
}

type unsentError struct{ error }

// Close gives up the client's idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// token reads the file each time, so that a long-lived client follows a rotation.
func (c *Client) token() (string, error) {
	path := c.dir.OwnerToken()
	if c.agent != "" {
		path = c.dir.AgentToken(c.agent)
	}
	token, err := home.ReadToken(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := c.dir.Endpoint(); err != nil {
			return "", err
		}
		if c.agent != "" {
			return "", action.Errorf(action.NotFound, "there is no agent %q. The owner can add it with `deskhand agent add`.", c.agent)
		}
	}
	return token, err
}

// send returns the body of a successful answer.
func (c *Client) send(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	token, err := c.token()
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, method, "http://127.0.0.1"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	res, err := c.transport.RoundTrip(req)
	if unsent, ok := errors.AsType[unsentError](err); ok {
		return nil, unsent.error
	} else if err != nil {
		return nil, lost(ctx)
	}
	if res.StatusCode == http.StatusOK {
		return res.Body, nil
	}
	defer res.Body.Close()
	var refusal Refusal
	if json.UnmarshalRead(res.Body, &refusal) != nil || refusal.Error == nil {
		return nil, fmt.Errorf("the engine answered %s. Restart it, in case it is older than this program", res.Status)
	}
	return nil, refusal.Error
}

func lost(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return ErrLost
}

func post[Out any](ctx context.Context, c *Client, path string, in any) (Out, error) {
	var out Out
	request, err := json.Marshal(in, Lenient())
	if err != nil {
		return out, action.Errorf(action.InvalidArguments, "the request is not JSON: %v", err)
	}
	if len(request) > MaxBodyBytes {
		return out, ErrTooLarge()
	}
	body, err := c.send(ctx, http.MethodPost, path, request)
	if err != nil {
		return out, err
	}
	defer body.Close()
	if json.UnmarshalRead(body, &out) != nil {
		return out, lost(ctx)
	}
	return out, nil
}

// ErrTooLarge refuses a request over MaxBodyBytes.
func ErrTooLarge() *action.Error {
	return action.Errorf(action.InvalidArguments, "the request is over %d MiB. Send less in one call.", MaxBodyBytes>>20)
}

// Call asks for an action. An answer of any status comes with no error. Ending ctx cancels the call.
func (c *Client) Call(ctx context.Context, req Request) (Response, error) {
	return post[Response](ctx, c, CallPath, req)
}

// Cancel ends a call of this agent's that is under way.
func (c *Client) Cancel(ctx context.Context, id string) error {
	_, err := post[None](ctx, c, strings.Replace(CancelPath, "{id}", url.PathEscape(id), 1), None{})
	return err
}

// Do carries out the operation.
func (op Op[In, Out]) Do(ctx context.Context, c *Client, in In) (Out, error) {
	return post[Out](ctx, c, OwnerPath+string(op), in)
}

// Watch calls show with the engine's status at once, and again when it changes, at most ten times a second.
// It returns when ctx ends or the engine goes.
func (c *Client) Watch(ctx context.Context, show func(Status)) error {
	body, err := c.send(ctx, http.MethodGet, EventsPath, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	for stream := jsontext.NewDecoder(body); ; {
		var status Status
		if json.UnmarshalDecode(stream, &status) != nil {
			return cmp.Or(ctx.Err(), home.ErrNotRunning)
		}
		show(status)
	}
}

// All yields what matches the query, page after page, up to its Limit if it has one. It stops at the first error.
func All[T any](ctx context.Context, c *Client, list Op[Query, Page[T]], q Query) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for left := cmp.Or(q.Limit, math.MaxInt); left > 0; {
			q.Limit = left
			page, err := list.Do(ctx, c, q)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
			if page.Next == 0 {
				return
			}
			q.Before, left = page.Next, left-len(page.Items)
		}
	}
}
