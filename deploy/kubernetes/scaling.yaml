# Needs KEDA. Redis holds only a few messages however much there is to do, so the backlog is
# counted in the database, and no further than the most replicas need.
# KEDA connects from its own namespace, so UNCHART_DATABASE_URL must name the host in full.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: unchart-cpu
spec:
  scaleTargetRef: { name: unchart-cpu }
  minReplicaCount: 0
  maxReplicaCount: 5
  triggers:
    - type: postgresql
      metadata:
        connectionFromEnv: UNCHART_DATABASE_URL
        query: SELECT count(*) FROM (SELECT 1 FROM backlog WHERE queue = 'cpu' LIMIT 20000) AS waiting
        targetQueryValue: "4000"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: unchart-gpu
spec:
  scaleTargetRef: { name: unchart-gpu }
  minReplicaCount: 0
  maxReplicaCount: 20
  triggers:
    - type: postgresql
      metadata:
        connectionFromEnv: UNCHART_DATABASE_URL
        query: SELECT count(*) FROM (SELECT 1 FROM backlog WHERE queue = 'gpu' LIMIT 20000) AS waiting
        targetQueryValue: "1000"
