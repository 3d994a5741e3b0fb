# Push the image to your registry and name it below. Optional keys: a Secret `kappa-service` with KAPPA_API_KEYS.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kappa-service
spec:
  selector:
    matchLabels: { app: kappa-service }
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: { app: kappa-service }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # a Service named kappa would otherwise set KAPPA_PORT
      terminationGracePeriodSeconds: 80
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: kappa-service
          image: registry.example.com/kappa-service:1.2.0
          envFrom:
            - secretRef: { name: kappa-service, optional: true }
          ports:
            - { name: http, containerPort: 8000 }
          # The service's own limits add up to less than this, since running out would kill the whole container.
          resources:
            requests: { cpu: 500m, memory: 3Gi }
            limits: { cpu: "1", memory: 3Gi }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 30
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Keep serving until the Service has stopped sending requests here.
            preStop:
              exec: { command: [sleep, "5"] }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: { medium: Memory, sizeLimit: 16Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: kappa-service
spec:
  selector: { app: kappa-service }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: kappa-service
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: kappa-service }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 120 }  # of the request: 60% of the limit
