# The master-debt service dispatches this workflow, once for each job.
#
# Repository variables:
#   MASTER_DEBT_URL      the service's URL
#   MASTER_DEBT_PACKAGE  optional: what `npm install` takes in place of the service's own command line
# Repository secrets, at least one: DEEPSEEK_API_KEY, ANTHROPIC_API_KEY, CODEX_API_KEY
name: master-debt fix
run-name: master-debt ${{ inputs.job }}

on:
  workflow_dispatch:
    inputs:
      job:
        description: The id of the job
        required: true
        type: string

permissions: {}

env:
  MASTER_DEBT_JOB: ${{ inputs.job }}
  MASTER_DEBT_URL: ${{ vars.MASTER_DEBT_URL }}
  MASTER_DEBT_PACKAGE: ${{ vars.MASTER_DEBT_PACKAGE }}

jobs:
  take:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      id-token: write
    outputs:
      attempt: ${{ steps.take.outputs.attempt }}
    steps:
      - name: Install master-debt
        working-directory: ${{ runner.temp }}
        run: |
          : "${MASTER_DEBT_URL:?Set the repository variable MASTER_DEBT_URL}"
          npm install --prefix tools "${MASTER_DEBT_PACKAGE:-${MASTER_DEBT_URL%/}/master-debt/cli.tgz}"
          echo "$PWD/tools/node_modules/.bin" >> "$GITHUB_PATH"
      - name: Take the job
        id: take
        run: |
          master-debt fix --stage take --dir "$RUNNER_TEMP/job"
          if [ -f "$RUNNER_TEMP/job/assignment.json" ]; then echo "attempt=$GITHUB_RUN_ATTEMPT" >> "$GITHUB_OUTPUT"; fi
      - if: steps.take.outputs.attempt
        uses: actions/upload-artifact@v6
        with:
          name: assignment
          path: ${{ runner.temp }}/job/assignment.json
          retention-days: 1

  # The agent and the repository's code run here. Give this job no permission to write, no id-token, and no secret
  # that the agent should not read. Add the steps that your checks need, such as setting up a language. A person's
  # branch runs as another user, with no sudo and no Docker, to keep it from the default branch's cache.
  work:
    needs: take
    # A re-run would spend again.
    if: needs.take.outputs.attempt == github.run_attempt
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: read
    steps:
      - name: Install master-debt and the agents
        working-directory: ${{ runner.temp }}
        env:
          CODEX: ${{ secrets.CODEX_API_KEY && '@openai/codex@0.177' || '' }}
        run: |
          npm install --prefix tools "${MASTER_DEBT_PACKAGE:-${MASTER_DEBT_URL%/}/master-debt/cli.tgz}" \
            @anthropic-ai/claude-code@2.1.358 ${CODEX:+"$CODEX"}
          echo "$PWD/tools/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: assignment
          path: ${{ runner.temp }}/job
      - name: Reproduce, repair and verify
        env:
          MASTER_DEBT_TAKEN_IN: ${{ needs.take.outputs.attempt }}
          DEEPSEEK_API_KEY: ${{ secrets.DEEPSEEK_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CODEX_API_KEY: ${{ secrets.CODEX_API_KEY }}
        run: master-debt fix --stage work --dir "$RUNNER_TEMP/job"
      - uses: actions/upload-artifact@v6
        with:
          name: handover
          path: ${{ runner.temp }}/job/handover.json
          retention-days: 1

  # This job gets a token that can push. Run none of the repository's code here, and restore no cache. The reviewer
  # is a model with no tools.
  publish:
    needs: [take, work]
    if: ${{ !cancelled() && needs.take.outputs.attempt }}
    runs-on: ubuntu-latest
    timeout-minutes: 40
    permissions:
      contents: read
      id-token: write
    steps:
      - name: Install master-debt and the reviewer
        working-directory: ${{ runner.temp }}
        env:
          CODEX: ${{ secrets.CODEX_API_KEY && '@openai/codex@0.177' || '' }}
        run: |
          npm install --prefix tools "${MASTER_DEBT_PACKAGE:-${MASTER_DEBT_URL%/}/master-debt/cli.tgz}" \
            @anthropic-ai/claude-code@2.1.358 ${CODEX:+"$CODEX"}
          echo "$PWD/tools/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      # Where the work failed there is none, and the next step reports that.
      - uses: actions/download-artifact@v7
        continue-on-error: true
        with:
          name: handover
          path: ${{ runner.temp }}/job
      - name: Guard, review, push and report
        env:
          MASTER_DEBT_TAKEN_IN: ${{ needs.take.outputs.attempt }}
          DEEPSEEK_API_KEY: ${{ secrets.DEEPSEEK_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CODEX_API_KEY: ${{ secrets.CODEX_API_KEY }}
        run: master-debt fix --stage publish --dir "$RUNNER_TEMP/job"
