import { DescribeExecutionCommand, SFNClient, StartExecutionCommand } from "@aws-sdk/client-sfn";
import { AWS_TIMEOUTS } from "./aws-timeouts.ts";
import type { Workflow } from "./workflow.ts";

export class StepFunctionsWorkflow implements Workflow {
  readonly #stateMachineArn: string;
  readonly #client: SFNClient;

  constructor(stateMachineArn: string, client = new SFNClient({ requestHandler: AWS_TIMEOUTS })) {
    this.#stateMachineArn = stateMachineArn;
    this.#client = client;
  }

  async start(name: string, input: object): Promise<void> {
    const stateMachineArn = this.#stateMachineArn;
    await this.#client.send(
      new StartExecutionCommand({ stateMachineArn, name, input: JSON.stringify(input) }),
    );
  }

  async isRunning(name: string): Promise<boolean> {
    const executionArn = `${this.#stateMachineArn.replace(":stateMachine:", ":execution:")}:${name}`;
    try {
      return (await this.#client.send(new DescribeExecutionCommand({ executionArn }))).status === "RUNNING";
    } catch (error) {
      if ((error as Error).name === "ExecutionDoesNotExist") return false;
      throw error;
    }
  }
}
