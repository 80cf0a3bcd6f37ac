/**
 * Runs a large piece of work that is not repeated. V8 would spend longer on inlining its many small functions than the
 * work takes, on threads that crowd out the work itself where cores are few.
 */
export async function withLightCompilation<Result>(work: () => Result): Promise<Result> {
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--no-turbo-inlining');
  try {
    return work();
  } finally {
    // Under any other flags, V8 refuses the code that was compiled in advance.
    setFlagsFromString('--turbo-inlining');
  }
}
