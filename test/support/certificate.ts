import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** A self-signed certificate for loopback, which is also its own CA. */
export function makeCertificate(folder, name = 'tls') {
  const [certFile, keyFile] = [`${folder}/${name}.crt`, `${folder}/${name}.key`];
  const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=${name}`;
  const names = 'subjectAltName=IP:127.0.0.1,DNS:localhost,DNS:argocd.test';
  execFileSync('openssl', [...command.split(' '), '-addext', names, '-keyout', keyFile, '-out', certFile], {
    stdio: 'ignore',
  });
  return { certFile, keyFile, cert: readFileSync(certFile), key: readFileSync(keyFile) };
}
