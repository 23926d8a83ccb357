# Lists, fetches, unpacks and extracts.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: unchart-cpu
spec:
  selector:
    matchLabels: { app: unchart, queue: cpu }
  template:
    metadata:
      labels: { app: unchart, queue: cpu }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: { type: RuntimeDefault }
      volumes:
        - { name: tmp, emptyDir: {} }
      containers:
        - name: worker
          image: unchart:cpu
          args: [worker, --queues, cpu, --concurrency, "4", --metrics-host, 0.0.0.0, --metrics-port, "9464"]
          envFrom:
            - secretRef: { name: unchart }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
          ports:
            - { name: metrics, containerPort: 9464 }
          readinessProbe:
            tcpSocket: { port: metrics }
          resources:
            requests: { cpu: "4", memory: 3Gi }
            limits: { memory: 6Gi }
