# Each replica is a whole supervisor with a volume of its own. None opens a port, so there is no Service.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tickwork
spec:
  serviceName: tickwork
  replicas: 1
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: tickwork
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tickwork
    spec:
      # Agents get no key to the cluster.
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Time to end the children and record their ticks.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        # This forbids the user namespaces of Tickwork's own sandbox: see docs/guides/machines.md.
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: tickwork
          # Build deploy/Dockerfile, push it, and name it here.
          image: tickwork:0.1.0
          envFrom:
            # Such as ANTHROPIC_API_KEY.
            - secretRef:
                name: tickwork
                optional: true
          resources:
            requests:
              cpu: 250m
              memory: 1Gi
            limits:
              memory: 4Gi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: home
              mountPath: /home/node
  volumeClaimTemplates:
    - metadata:
        name: home
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 20Gi
