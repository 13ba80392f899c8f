/** Runs the fan-out's state machine. */
export interface Workflow {
  /** Starting the same name with the same input again does nothing. */
  start(name: string, input: object): Promise<void>;
  /** False for an execution that has ended in any way, or never began. It may lag a start by a moment. */
  isRunning(name: string): Promise<boolean>;
}
