import { CREDENTIAL_STORES, STARTUP_PLACES } from "../../paths/guarded-places.js";

const toItems = (paths: readonly string[]) =>
  paths.map((path) => `          - "${path}"`).join("\n");

export const CODING = `# For a coding agent: Claude Code, Codex, Gemini CLI, Cursor or VS Code. It stays out of the way of
# editing, building and testing, and holds what reaches beyond the project. Allowing a call never skips the
# client's own prompt.
version: 1

# Any other tool, such as an MCP server's, gets a rule that is worked out from its name and its arguments.
unlisted: infer

tools:
  "{Read,Grep,Glob,NotebookRead,view_image,read_file,read_many_files,list_directory,glob,grep_search,search_file_content,LS,List,list_dir,file_search,semantic_search}":
    effect: read
    arguments:
      file_path: &reading
        except:
${toItems(CREDENTIAL_STORES)}
      path: *reading
      dir_path: *reading
      include: *reading
      filePath: *reading
      includePattern: *reading
      target_directory: *reading

  "{Edit,MultiEdit,Write,NotebookEdit,write_file,replace}":
    effect: write
    arguments:
      file_path: &writing
        # The project, temporary files, and where the clients keep their own plans and notes.
        under: [., /tmp, /var/tmp, /var/folders, ~/.cache, ~/.claude/plans, ~/.claude/projects, ~/.gemini/tmp]
        # These decide what runs unasked, Keelson's own hooks included.
        except:
${toItems(STARTUP_PLACES)}
      notebook_path: *writing

  # Cursor's.
  "{Write,StrReplace,Delete,EditNotebook}":
    effect: write
    arguments: { file_path: *writing, path: *writing, target_notebook: *writing }

  # VS Code's.
  "{create_file,create_directory,insert_edit_into_file,replace_string_in_file,multi_replace_string_in_file,edit_notebook_file,create_new_jupyter_notebook}":
    effect: write
    arguments: { filePath: *writing, dirPath: *writing, replacements.filePath: *writing }

  "{apply_patch,ApplyPatch}":
    effect: write
    arguments: { command: *writing, input: *writing, patch: *writing }

  "{Bash,Monitor,PowerShell,Shell,shell,shell_command,local_shell,run_shell_command,run_in_terminal,send_to_terminal}":
    effect: exec
    arguments:
      command: &running
        # For curl and its like: a host that only a file or a page has named is held.
        from: not_external
        # These need no source to be read. To be sent to, they do.
        known: &usual
          - github.com
          - "*.github.com"
          - raw.githubusercontent.com
          - gitlab.com
          - "*.npmjs.com"
          - npmjs.com
          - pypi.org
          - crates.io
          - docs.rs
          - pkg.go.dev
          - nodejs.org
          - docs.python.org
          - developer.mozilla.org
          - stackoverflow.com
          # The clients' own manuals.
          - code.claude.com
          - docs.claude.com
          - docs.anthropic.com
          - developers.openai.com
          - geminicli.com
          - code.visualstudio.com
        shell:
          unlisted: allow
          reads: *reading
          writes: *writing
          effects:
            loses_work: ask
            wipes_data: ask
            destroys_infrastructure: ask
            damages_machine: ask
            publishes: ask
            gains_privileges: ask
            runs_download: ask
            reads_secret: ask
            sends_files: ask
            plants_code: ask
          ask:
            - ssh
            - scp
            - sftp
            - git remote set-url
            - git config --global *.* *

  exec_command: { effect: exec, arguments: { cmd: *running } }
  write_stdin: { effect: exec, arguments: { chars: *running } }
  create_and_run_task: { effect: exec, arguments: { task.command: *running } }

  "{WebFetch,web_fetch,fetch_webpage,open_browser_page}":
    effect: egress
    arguments:
      url: &opening { from: not_external, known: *usual }
      urls: *opening

  "{WebSearch,google_web_search}":
    effect: egress
    verdict: allow

  # The clients' own lists, plans, questions, subagents and skills. Nothing leaves by these, and a subagent's calls are judged in turn.
  # Claude Code's.
  "{TodoWrite,TaskCreate,TaskGet,TaskList,TaskUpdate,TaskOutput,TaskStop,BashOutput,KillShell,CronCreate,CronDelete,CronList,ScheduleWakeup,EnterWorktree,ExitWorktree}": &internal
    effect: write
  "{Task,Agent,ListAgents,SendMessage,TeamCreate,TeamDelete,Workflow,Skill,ToolSearch,AskUserQuestion,EnterPlanMode,ExitPlanMode,ProposeGoal,ReportFindings,StructuredOutput}": *internal
  # Codex's.
  "{update_plan,request_user_input,spawn_agent,send_input,wait_agent,resume_agent,close_agent,create_goal,update_goal,collaborationspawn_agent,collaborationsend_message}": *internal
  # Gemini CLI's and Cursor's.
  "{write_todos,ask_user,enter_plan_mode,exit_plan_mode,activate_skill,invoke_agent,update_topic,tracker_create_task,tracker_update_task,AskQuestion,CreatePlan,SwitchMode}": *internal
  # VS Code's.
  "{manage_todo_list,runSubagent,search_subagent,explore_subagent,execution_subagent,switch_agent,vscode_askQuestions,vscode_reviewPlan,get_terminal_output,kill_terminal}": *internal
  # Keelson's memory, which labels what it is given.
  "mcp__keelson__{ask,capture,context_pack,explain,keelson_result,memory_commit,memory_correct,memory_manage,memory_review,open_loops,read_source,recall,recent_decisions,resume}": *internal
`;
