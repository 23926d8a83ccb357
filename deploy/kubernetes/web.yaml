# The page and the API. It keeps no state, so there may be several.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: unchart-web
spec:
  selector:
    matchLabels: { app: unchart, role: web }
  template:
    metadata:
      labels: { app: unchart, role: web }
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: { type: RuntimeDefault }
      volumes:
        - { name: tmp, emptyDir: {} } # uploads and downloads pass through it
      containers:
        - name: web
          image: unchart:cpu
          args: [serve, --host, 0.0.0.0, --port, "8000"]
          envFrom:
            - secretRef: { name: unchart }
            - secretRef: { name: unchart-web } # UNCHART_SECRET
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
          ports:
            - { name: http, containerPort: 8000 }
          readinessProbe:
            tcpSocket: { port: http }
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 4Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: unchart-web
spec:
  selector: { app: unchart, role: web }
  ports:
    - { name: http, port: 80, targetPort: http }
