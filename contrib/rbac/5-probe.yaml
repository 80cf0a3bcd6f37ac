# For --probe, where a webhook is a Service. It lets a user POST anything to the Services that it covers, so grant it
# with a RoleBinding in the webhook's namespace only.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: whydrift-probe
rules:
  - apiGroups: [""]
    resources: [services/proxy]
    verbs: [create]
