# Four shards as an Indexed Job. The image holds your project with its packages and a browser (see Dockerfile).
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: snapref-results
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 2Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: snapref-shards
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A shard with a failing test must neither be run again nor stop the others.
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: 1800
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
          # The index counts from 0 and shards from 1. Kubernetes turns $$ into $.
          args:
            - |
              shard=$$((JOB_COMPLETION_INDEX + 1))
              exec node_modules/.bin/snapref run --shard "$shard/4" --base-url "$BASE_URL" --output "/results/shard-$shard"
          env:
            - { name: CI, value: "true" }
            - { name: BASE_URL, value: "http://your-app:8080" }
          # snapref chooses its number of workers from these limits.
          resources:
            limits: { cpu: "2", memory: 4Gi }
          volumeMounts:
            - { name: results, mountPath: /results }
      volumes:
        - name: results
          persistentVolumeClaim: { claimName: snapref-results }
