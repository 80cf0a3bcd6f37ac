# Which webhooks and policies can have changed an object.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: whydrift-admission
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, mutatingadmissionpolicies, mutatingadmissionpolicybindings]
    verbs: [list]
