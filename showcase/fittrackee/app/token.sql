-- The OAuth token that a third-party client would hold.
INSERT INTO oauth2_token (
    user_id, client_id, token_type, access_token, scope,
    issued_at, expires_in, access_token_revoked_at, refresh_token_revoked_at
) VALUES (
    1, 'dummy-client', 'Bearer', 'dummy-token',
    'equipments:read equipments:write profile:read profile:write users:read workouts:read workouts:write',
    extract(epoch FROM now()), 31536000, 0, 0
);
