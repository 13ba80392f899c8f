Resources:
  # Trains on more than one invocation can count. Every task is a step of functions/shard.ts.
  Workflow:
    Type: AWS::StepFunctions::StateMachine
    Properties:
      RoleArn: !GetAtt WorkflowRole.Arn
      Definition:
        StartAt: Plan
        TimeoutSeconds: 86400
        States:
          Plan:
            Type: Task
            Resource: !GetAtt ShardLambdaFunction.Arn
            Parameters: { step: plan, input.$: $ }
            # Just over the function's own timeout.
            TimeoutSeconds: 930
            Retry: &retry
              - ErrorEquals: [RunStopped]
                MaxAttempts: 0
              # A small account's quota may let only a few workers run at once.
              - ErrorEquals: [Lambda.TooManyRequestsException]
                MaxAttempts: 100
                IntervalSeconds: 2
                BackoffRate: 2
                MaxDelaySeconds: 120
                JitterStrategy: FULL
              # Each of these attempts has kept something. After the last, a new run divides what is left.
              - ErrorEquals: [OutOfTime]
                MaxAttempts: 2
                IntervalSeconds: 1
                BackoffRate: 1
              # Lambda's own faults, crashes, timeouts and S3's faults.
              - ErrorEquals: [States.ALL]
                MaxAttempts: 4
                IntervalSeconds: 2
                BackoffRate: 3
            Catch: &recover
              - ErrorEquals: [States.ALL]
                ResultPath: $.fault
                Next: Recover
            Next: AnyShards

          AnyShards:
            Type: Choice
            Choices:
              - { Variable: "$.shards[0]", IsPresent: true, Next: Wave }
            Default: Finish

          # The first wave counts, and each later one merges a level of the tree.
          Wave:
            Type: Map
            ItemsPath: $.shards
            ItemSelector: { run.$: $.run, round.$: $.round, shard.$: $$.Map.Item.Value }
            MaxConcurrency: ${bayes:maxWorkers}
            ToleratedFailurePercentage: 0
            ItemProcessor:
              # An express child would be cut off after five minutes.
              ProcessorConfig: { Mode: DISTRIBUTED, ExecutionType: STANDARD }
              StartAt: Count
              States:
                Count:
                  Type: Task
                  Resource: !GetAtt ShardLambdaFunction.Arn
                  Parameters: { step: count, input.$: $ }
                  TimeoutSeconds: 930
                  Retry: *retry
                  Catch:
                    - ErrorEquals: [RunStopped]
                      Next: ShardFailed
                    - ErrorEquals: [States.ALL]
                      ResultPath: $.fault
                      Next: NoteFault
                  End: true
                NoteFault:
                  Type: Task
                  Resource: !GetAtt ShardLambdaFunction.Arn
                  Parameters: { step: note, input.$: $ }
                  TimeoutSeconds: 930
                  Retry: *retry
                  Next: ShardFailed
                ShardFailed:
                  Type: Fail
                  Error: ShardFailed
            ResultPath: $.counted
            Catch: *recover
            Next: Plan

          Finish:
            Type: Task
            Resource: !GetAtt ShardLambdaFunction.Arn
            Parameters: { step: finish, input.$: $ }
            TimeoutSeconds: 930
            Retry: *retry
            Catch: *recover
            Next: Outcome

          Recover:
            Type: Task
            Resource: !GetAtt ShardLambdaFunction.Arn
            Parameters: { step: recover, input.$: $ }
            TimeoutSeconds: 930
            Retry: *retry
            Next: Outcome

          Outcome:
            Type: Choice
            Choices:
              # The label or a column's kind was guessed wrongly, so there is another round.
              - { Variable: $.outcome, StringEquals: unsettled, Next: Plan }
              - { Variable: $.outcome, StringEquals: failed, Next: Failed }
            Default: Done

          Failed:
            Type: Fail
            Error: TrainingFailed
            Cause: The model's status gives the cause.

          Done:
            Type: Succeed

Outputs:
  StateMachineArn:
    Description: Large training runs show here, as executions named after their model
    Value: !Ref Workflow
