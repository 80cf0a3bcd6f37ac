// The tests' own way to the API server. The product's client would refuse their writes.
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { text } from 'node:stream/consumers';

/** By token. `whydrift` may do anything, so that the audit log would show a write. The last three start with no role. */
export const USERS = {
  admin: { name: 'alice@example.com', group: 'system:masters' },
  argocd: { name: 'system:serviceaccount:argocd:argocd-application-controller', group: 'system:masters' },
  controllers: { name: 'system:kube-controller-manager', group: 'system:masters' },
  whydrift: { name: 'whydrift@example.com', group: 'system:masters' },
  reader: { name: 'reader@example.com', group: 'readers' },
  tester: { name: 'tester@example.com', group: 'whydrift:dry-run' },
  nobody: { name: 'nobody@example.com', group: 'nobodies' },
};

/** Rejects unless the answer is a success. */
export function callAs({ folder, url }, user, method, path, body, type = 'application/json') {
  const headers = { authorization: `Bearer ${user}`, 'content-type': type };
  return new Promise((resolve, reject) => {
    const onReply = async (response) => {
      const reply = await text(response);
      if (response.statusCode >= 300) reject(new Error(`${method} ${path}: ${response.statusCode} ${reply}`));
      else resolve(reply.startsWith('{') ? JSON.parse(reply) : reply);
    };
    request(url + path, { method, headers, ca: readFileSync(`${folder}/tls.crt`) }, onReply)
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
}
