# Lets bubblewrap start in the capture container, so that the portal can record models.
# The container still has no root, no capabilities, no secrets and no route out.
services:
  capture:
    security_opt:
      # Docker's profile refuses new namespaces and mounts. The sandbox loads a filter of its own.
      - seccomp=unconfined
      # The kernel mounts no new /proc while parts of the container's are masked.
      - ${CAPTURE_UNMASK:-systempaths=unconfined}
      # AppArmor's and SELinux's policies for containers refuse those mounts too.
      - apparmor=${CAPTURE_APPARMOR_PROFILE:-unconfined}
      - label=disable
