/**
 * Whether a Host header names this machine. A web page can point a name of its own at 127.0.0.1, and then only the
 * header tells its requests from the user's.
 */
export function isLoopbackHost(hostHeader: string | undefined): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?$/i.test(hostHeader ?? '');
}
