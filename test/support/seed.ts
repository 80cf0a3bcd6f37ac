import fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 20240229), numRuns: Number(process.env.FUZZ_RUNS ?? 100) });
