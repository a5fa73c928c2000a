export type Notify = (notice: string) => void;

export interface ClusterOptions {
  /** `redis://` or `rediss://`, with a user, password and database number where needed. */
  redis: string;
  /** The name under which a search and its workers meet. For a command it defaults to a fingerprint. */
  queue?: string;
  /** Hears of waits and lost connections. By default they go to standard error. */
  onNotice?: Notify;
}
