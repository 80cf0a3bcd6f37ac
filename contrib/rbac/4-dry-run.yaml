# RBAC cannot grant a dry run without the real patch. So the role is bound to the group whydrift:dry-run, and a policy
# (Kubernetes 1.30 or later) refuses that group's real writes to these kinds, whatever other roles its members have.
# A kind that you add to the role must be added to the policy too.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: whydrift-dry-run-only
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: ["", apps, batch]
        apiVersions: ["*"]
        resources: [services, deployments, statefulsets, daemonsets, cronjobs, jobs]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: in-the-group
      expression: "has(request.userInfo.groups) && 'whydrift:dry-run' in request.userInfo.groups"
  validations:
    - expression: has(request.dryRun) && request.dryRun
      message: The group whydrift:dry-run may only send dry runs.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: whydrift-dry-run-only
spec:
  policyName: whydrift-dry-run-only
  validationActions: [Deny]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: whydrift-dry-run
rules:
  - apiGroups: ["", apps, batch]
    resources: [services, deployments, statefulsets, daemonsets, cronjobs, jobs]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: whydrift-dry-run
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: whydrift-dry-run
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: whydrift:dry-run
