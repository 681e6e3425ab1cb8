package client

import (
	"cmp"
	"context"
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
	sdkNoClient   = "failed to register client"
	sdkNoRegistry = "no configured client registration"
)

func says(err error, words string) bool { return err != nil && strings.Contains(err.Error(), words) }

// rejectedMetadata says why the SDK will not use the server's metadata, which it passes over in silence to guess at
// the endpoints. It is nil if the metadata is good, or if the server neither names nor has any.
func (a *authorizer) rejectedMetadata(ctx context.Context, resource url.URL, named string) (rejected error) {
	origin := resource.Scheme + "://" + resource.Host
	wellKnown := origin + "/.well-known/oauth-protected-resource"
	for _, place := range []struct{ url, resource string }{
		{named, resource.String()}, {wellKnown + "/" + strings.TrimLeft(resource.EscapedPath(), "/"), resource.String()}, {wellKnown, origin},
	} {
		if place.url == "" {
			continue
		}
		if _, err := oauthex.GetProtectedResourceMetadata(ctx, place.url, place.resource, a.http); err == nil {
			return nil
		} else if place.url == named || !says(err, sdkStatus) {
			rejected = cmp.Or(rejected, err)
		}
	}
	return rejected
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
