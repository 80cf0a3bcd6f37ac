// One control plane for a whole run of vitest, started when a test first asks for it.
import { serve } from '../loopback.ts';
import { startProcesses } from './processes.ts';

export default async function setup(project) {
  let starting;
  const starter = await serve(async (_, response) => {
    starting ??= startProcesses();
    response.end(JSON.stringify(await starting.catch((error) => ({ error: error.message }))));
  });
  project.provide('controlPlaneStarter', starter.url);
  return async () => {
    starter.stop();
    await starting?.then(
      ({ stop }) => stop(),
      () => {},
    );
  };
}
