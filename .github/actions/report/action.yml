name: master-debt report
description: Sends a job's test, lint and type reports, and fails a pull request only for what it broke.

inputs:
  reports:
    description: Files or globs, one to a line.
    required: true
  url:
    description: The URL of the service.
    default: ""
  token:
    description: The project's report token. Without one the job signs in by OIDC, which needs the id-token permission.
    default: ""
  project:
    description: The project's name in the service, where the token does not tell.
    default: ""
  exit-code:
    description: The tool's exit code, or the outcome of its step. Without it a crash can read as a pass.
    default: ""
  fail-on:
    description: new, any or none. By default the default branch fails on any failure, and others on new ones.
    default: ""
  check:
    description: What was checked. By default it is made of the workflow, the job, the matrix leg, the format and the root.
    default: ""
  root:
    description: The folder in which the tool ran.
    default: ""
  shard:
    description: Such as 1/4. By default it is read from the matrix.
    default: ""
  partial:
    description: true where only some files ran.
    default: "false"
  baseline:
    description: A file that the default branch writes, and that others are judged by where the service cannot be asked.
    default: ""
  package:
    description: What `npm install` takes to get master-debt. By default the Action builds its own source.
    default: ""

runs:
  using: composite
  steps:
    - name: Name the build
      id: build
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: bash "$GITHUB_ACTION_PATH/install.sh" name
    - if: inputs.package == '' && steps.build.outputs.present != 'true'
      uses: actions/cache@v5
      with:
        path: ${{ steps.build.outputs.folder }}
        key: ${{ steps.build.outputs.key }}
    - name: Get master-debt
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: bash "$GITHUB_ACTION_PATH/install.sh" install
    - name: Report
      shell: bash
      env:
        PROGRAM: ${{ steps.build.outputs.program }}
        MASTER_DEBT_URL: ${{ inputs.url || env.MASTER_DEBT_URL }}
        MASTER_DEBT_TOKEN: ${{ inputs.token || env.MASTER_DEBT_TOKEN }}
        MASTER_DEBT_PROJECT: ${{ inputs.project || env.MASTER_DEBT_PROJECT }}
        MASTER_DEBT_MATRIX: ${{ toJSON(matrix) }}
        MASTER_DEBT_STRATEGY: ${{ toJSON(strategy) }}
        ON_DEFAULT_BRANCH: ${{ github.event_name == 'schedule' || (!github.head_ref && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)) }}
        REPORTS: ${{ inputs.reports }}
        EXIT_CODE: ${{ inputs.exit-code }}
        FAIL_ON: ${{ inputs.fail-on }}
        CHECK: ${{ inputs.check }}
        ROOT: ${{ inputs.root }}
        SHARD: ${{ inputs.shard }}
        PARTIAL: ${{ inputs.partial }}
        BASELINE: ${{ inputs.baseline }}
      run: bash "$GITHUB_ACTION_PATH/report.sh"
