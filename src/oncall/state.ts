/**
 * `flapping`: self-heal and a writer take turns. `looping`: self-heal succeeds and the app is never Synced.
 * `failed`: the last sync failed. `waiting`: a sync would settle it. `stuck`: a sync would not.
 */
export type AppState = 'flapping' | 'looping' | 'failed' | 'waiting' | 'stuck';
