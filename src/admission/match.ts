/** Whether one mutating webhook or policy sees a write of the object, and why. */
export interface AdmissionMatch {
  readonly type: 'webhook' | 'admission-policy';
  /** The webhook's own name, or the policy's. */
  readonly name: string;
  /** The MutatingWebhookConfiguration, or the policy's binding. */
  readonly configuration: string;
  /** `unknown`: something that decides it could not be read or evaluated. */
  readonly matches: 'yes' | 'no' | 'unknown';
  /** "its rules cover pods only", "the namespace lacks the label mirror=enabled". */
  readonly reason: string;
}
