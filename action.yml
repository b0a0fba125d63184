name: snapref
description: Run snapref playbooks, annotate the lines that failed, write the job summary and upload the results.
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: Playbook files and folders, one on each line. By default, those of the config.
    default: ""
  base-url:
    description: The address of the application, when the config does not start it.
    default: ""
  shard:
    description: The part of the suite to run, such as 2/4.
    default: ""
  args:
    description: More flags for snapref. Quotes group words; nothing is expanded.
    default: ""
  merge:
    description: A folder that holds one output folder for each shard. They are merged, and no playbook is run.
    default: ""
  output:
    description: The output folder.
    default: snapref-results
  working-directory:
    description: The folder to run in. The other paths start here.
    default: .
  browser:
    description: chromium or firefox. It wins over the config's browser.
    default: ""
  browser-version:
    description: A milestone or full version of the browser. It wins over the config's browserVersion. With neither, the stable one, renewed each week.
    default: ""
  artifact-name:
    description: The name of the uploaded results, to which a shard adds its number. Empty uploads nothing.
    default: snapref-results
  retention-days:
    description: How long GitHub keeps the uploaded results.
    default: "14"

outputs:
  results:
    description: The absolute path of the output folder.
    value: ${{ steps.run.outputs.results }}
  artifact-url:
    description: Where the uploaded results can be downloaded.
    value: ${{ steps.upload.outputs.artifact-url }}

# Inputs reach the shell through the environment only, so their text is never run.
runs:
  using: composite
  steps:
    - name: Build snapref
      id: build
      shell: bash
      env:
        INPUT_BROWSER: ${{ inputs.browser }}
        INPUT_BROWSER_VERSION: ${{ inputs.browser-version }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" build

    - name: Restore the browser
      id: cache
      if: inputs.merge == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.build.outputs.runtimes }}
        key: ${{ steps.build.outputs.cache-key }}

    - name: Install the browser
      id: install
      if: inputs.merge == ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BROWSER: ${{ inputs.browser }}
        INPUT_BROWSER_VERSION: ${{ inputs.browser-version }}
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" install

    # Saved now, since a job whose tests fail would not save it at its end.
    - name: Cache the browser
      if: inputs.merge == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.build.outputs.runtimes }}
        key: ${{ steps.build.outputs.cache-key }}

    - name: Run snapref
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BROWSER: ${{ inputs.browser }}
        INPUT_BROWSER_VERSION: ${{ inputs.browser-version }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_ARTIFACT_NAME: ${{ inputs.artifact-name }}
      run: exec bash "$GITHUB_ACTION_PATH/scripts/action.sh" run

    - name: Upload the results
      id: upload
      if: always() && steps.run.outputs.artifact != ''
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.run.outputs.artifact }}
        path: ${{ steps.run.outputs.results }}
        retention-days: ${{ inputs.retention-days }}
        overwrite: true
