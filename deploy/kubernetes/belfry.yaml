# Two nodes on a PostgreSQL of yours. Set the image, and make the objects that the pods read:
#   kubectl create configmap belfry-config --from-file belfry.yaml
#   tar -czhf rules.tar.gz -C rules . && kubectl create configmap belfry-rules --from-file rules.tar.gz
#   kubectl create secret generic belfry --from-env-file secrets.env
#   kubectl create secret generic belfry-keys --from-file keys/
# belfry.yaml needs `state` on PostgreSQL, `web.listen: 0.0.0.0:8470`, `web.token` and `rules: /etc/belfry-rules/current`.
# The last secret is for key files, such as Snowflake's or BigQuery's, which are then in /etc/belfry-keys.
# To change the rules, end their command with: --dry-run=client -o yaml | kubectl replace -f -
apiVersion: apps/v1
kind: Deployment
metadata:
  name: belfry
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: belfry}
  template:
    metadata:
      labels: {app.kubernetes.io/name: belfry}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: belfry}
      # A ConfigMap has no subfolders, so the rules come as an archive.
      initContainers:
        - name: first-rules
          image: belfry:0.1.0
          command: [/opt/belfry/bin/unpack-rules, /packed/rules.tar.gz, /rules]
          resources: &small
            requests: {cpu: 10m, memory: 16Mi}
            limits: {memory: 64Mi}
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: &unpacking
            - {name: packed-rules, mountPath: /packed, readOnly: true}
            - {name: rules, mountPath: /rules}
      containers:
        - name: belfry
          image: belfry:0.1.0
          envFrom:
            - secretRef: {name: belfry}
          ports:
            - {name: http, containerPort: 8470}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext: *confined
          volumeMounts:
            - {name: config, mountPath: /etc/belfry, readOnly: true}
            - {name: rules, mountPath: /etc/belfry-rules, readOnly: true}
            - {name: keys, mountPath: /etc/belfry-keys, readOnly: true}
            - {name: temp, mountPath: /tmp}
        - name: changed-rules
          image: belfry:0.1.0
          command: [/opt/belfry/bin/unpack-rules, /packed/rules.tar.gz, /rules, --follow]
          resources: *small
          securityContext: *confined
          volumeMounts: *unpacking
      volumes:
        - name: config
          configMap: {name: belfry-config}
        - name: packed-rules
          configMap: {name: belfry-rules}
        - name: rules
          emptyDir: {}
        - name: keys
          secret: {secretName: belfry-keys, optional: true, defaultMode: 0440}
        - name: temp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: belfry
spec:
  selector: {app.kubernetes.io/name: belfry}
  ports:
    - {name: http, port: 8470, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: belfry
spec:
  minAvailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: belfry}
