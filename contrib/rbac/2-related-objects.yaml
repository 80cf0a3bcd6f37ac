# Autoscalers, namespaces, quotas, and the workloads by whose UID a cluster is recognised. No Secrets.
# Add get and watch on the custom resources that your apps deploy.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: whydrift-related-objects
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, watch]
  - apiGroups: [""]
    resources: [resourcequotas, limitranges]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [get, watch]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [get, watch]
  - apiGroups: [autoscaling, keda.sh, autoscaling.k8s.io]
    resources: [horizontalpodautoscalers, scaledobjects, verticalpodautoscalers]
    verbs: [list]
  # Only in Argo CD's own cluster: the Application's UID identifies it.
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [argocd-cm, argocd-cmd-params-cm, argocd-rbac-cm]
    verbs: [get]
