const CODE = 'a180b1a3d263c81bc6441d7b990bae27d4c10679';

/** The form that creates an App from a manifest, with a person who clicks "Create" at once. */
export function answerAppForm(hub, url, bytes) {
  hub.appForm = url.pathname;
  hub.manifest = JSON.parse(new URLSearchParams(String(bytes)).get('manifest'));
  hub.permissions = hub.manifest.default_permissions;
  hub.manifestCode = CODE;
  const query = new URLSearchParams({ code: CODE, state: url.searchParams.get('state') });
  return [302, {}, { location: `${hub.manifest.redirect_url}?${query}` }];
}

export function appRoutes(hub) {
  const app = () => ({ id: Number(hub.app.id), html_url: `${hub.apiUrl}/apps/master-debt` });
  return {
    'users/get-by-username': [
      'anyone',
      ({ username }) => [200, { login: username, type: hub.ownerType ?? 'Organization' }],
    ],
    'apps/get-authenticated': ['app', () => [200, app()]],
    'apps/create-from-manifest': [
      'anyone',
      ({ code }) => {
        if (code !== hub.manifestCode) return [404, { message: 'Not Found' }];
        hub.manifestCode = undefined;
        return [
          201,
          { ...app(), client_id: 'id', client_secret: 'unused', webhook_secret: null, pem: hub.app.privateKey },
        ];
      },
    ],
  };
}
