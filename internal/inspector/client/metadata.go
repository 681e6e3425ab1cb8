package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// The SDK's errors differ only in their words.
const (
	sdkPrivate    = "non-public"
	sdkPlainHTTP  = "does not use HTTPS"
	sdkStatus     = "bad status"
	sdkResource   = "got metadata resource "
	sdkNoClient   = "failed to register client"
	sdkNoRegistry = "no configured client registration"
)

func says(err error, words string) bool { return err != nil && strings.Contains(err.Error(), words) }

var errOtherResource = errors.New("the server's metadata is for another resource")

// metadata is where a server's description of itself is, and the resource that it names.
type metadata struct {
	url      string
	resource *url.URL
}

// findMetadata looks where the SDK would. The SDK takes only a resource that is spelt as the server's URL is, and passes
// over any other metadata in silence, to guess at the endpoints. Both results are nil if the server neither names nor has any.
func (a *authorizer) findMetadata(ctx context.Context, server *url.URL, named string) (found *metadata, rejected error) {
	wellKnown := server.Scheme + "://" + server.Host + "/.well-known/oauth-protected-resource"
	for _, place := range []string{named, wellKnown + "/" + strings.TrimLeft(server.EscapedPath(), "/"), wellKnown} {
		if place == "" {
			continue
		}
		if resource, err := a.readResource(ctx, place, server); err == nil {
			return &metadata{place, resource}, nil
		} else if place == named || !says(err, sdkStatus) {
			rejected = cmp.Or(rejected, err)
		}
	}
	return nil, rejected
}

// readResource has the SDK fetch and judge the metadata, so that its guards on addresses and sizes apply.
func (a *authorizer) readResource(ctx context.Context, place string, server *url.URL) (*url.URL, error) {
	_, err := oauthex.GetProtectedResourceMetadata(ctx, place, server.String(), a.http)
	if !says(err, sdkResource) {
		return server, err
	}
	// The SDK shows the resource only in its error.
	_, quoted, _ := strings.Cut(err.Error(), sdkResource)
	var declared string
	if _, scanErr := fmt.Sscanf(quoted, "%q", &declared); scanErr != nil {
		return nil, err
	}
	resource, err := url.Parse(declared)
	if err != nil || !covers(resource, server) {
		return nil, fmt.Errorf("%w: %.200q does not hold %s", errOtherResource, declared, server)
	}
	_, err = oauthex.GetProtectedResourceMetadata(ctx, place, resource.String(), a.http)
	return resource, err
}

// covers is the rule of the TypeScript SDK: the same origin, and the server's path or one above it.
func covers(resource, server *url.URL) bool {
	origin := func(u *url.URL) [3]string {
		usualPort := map[string]string{"http": "80", "https": "443"}[u.Scheme]
		return [...]string{u.Scheme, strings.ToLower(u.Hostname()), cmp.Or(u.Port(), usualPort)}
	}
	folder := func(u *url.URL) string { return strings.TrimSuffix(u.EscapedPath(), "/") + "/" }
	return origin(resource) == origin(server) && strings.HasPrefix(folder(server), folder(resource))
}

// advise words a failure from before the page was shown.
func (a *authorizer) advise(err error) error {
	switch {
	case says(err, sdkPrivate):
		return fmt.Errorf("the inspector cannot sign in where the server or its authorization server is on a private address: %w", err)
	case says(err, sdkPlainHTTP):
		return fmt.Errorf("beyond loopback the inspector signs in only over https: %w", err)
	case a.target.ClientID == "" && (says(err, sdkNoClient) || says(err, sdkNoRegistry)):
		return fmt.Errorf("%w; a client that is registered already goes in --oauth-client-id", err)
	}
	return err
}
