Resources:
  TrainQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      # Just over the function's timeout, since this is also the wait before a retry.
      VisibilityTimeout: 960
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 5

  # By account: the bucket depends on this policy, so naming the bucket here would make a cycle.
  TrainQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref TrainQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: s3.amazonaws.com }
            Action: sqs:SendMessage
            Resource: !GetAtt TrainQueue.Arn
            Condition: { StringEquals: { aws:SourceAccount: !Ref AWS::AccountId } }

  ScoreQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 960
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 5

  ScoreQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref ScoreQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: s3.amazonaws.com }
            Action: sqs:SendMessage
            Resource: !GetAtt ScoreQueue.Arn
            Condition: { StringEquals: { aws:SourceAccount: !Ref AWS::AccountId } }

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600 # 14 days, the most there is

Outputs:
  QueueUrl:
    Description: The queue of training runs
    Value: !Ref TrainQueue
  DeadLetterQueueUrl:
    Description: Training and scoring messages that failed five times
    Value: !Ref DeadLetterQueue
