# Apply this once kubernetes-shards.yaml has ended. It fails if a test failed or a shard is missing.
apiVersion: batch/v1
kind: Job
metadata:
  name: snapref-merge
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # The image's user, who must be able to write to the volume.
      securityContext: { runAsNonRoot: true, fsGroup: 1000 }
      containers:
        - name: snapref
          image: your-project-tests:latest
          command: [sh, -c]
          args:
            - exec node_modules/.bin/snapref merge /results/shard-* --output /results/all --reporter junit --reporter html
          volumeMounts:
            - { name: results, mountPath: /results }
      volumes:
        - name: results
          persistentVolumeClaim: { claimName: snapref-results }
