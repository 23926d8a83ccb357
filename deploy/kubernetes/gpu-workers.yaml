# Classifies and detects.
# Without GPUs, use the image unchart:cpu, and remove UNCHART_DEVICE and nvidia.com/gpu.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: unchart-gpu
spec:
  selector:
    matchLabels: { app: unchart, queue: gpu }
  template:
    metadata:
      labels: { app: unchart, queue: gpu }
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
          image: unchart:cuda
          args: [worker, --queues, gpu, --concurrency, "4", --metrics-host, 0.0.0.0, --metrics-port, "9464"]
          env:
            - { name: UNCHART_DEVICE, value: cuda } # stop rather than read on the CPUs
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
            limits: { memory: 8Gi, nvidia.com/gpu: 1 }
