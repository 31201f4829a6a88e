version: "2"
run:
  build-tags: [wide, screenshots]
linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errorlint
    - gochecknoinits
    - misspell
    - nolintlint
    - rowserrcheck
    - unconvert
    - wastedassign
  settings:
    errcheck:
      # It asserts the failure itself, and returns it only for a closer look.
      exclude-functions: ["(*deskhand/test/rig.Agent).Fail"]
    staticcheck:
      # Messages are sentences for people and agents, so they may have capitals and full stops.
      checks: [all, -ST1005, -QF1008]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
