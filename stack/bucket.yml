Resources:
  # Unnamed, so that a bucket left by a removed stack never blocks a new one.
  # Unversioned, so that deleting a file deletes it.
  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    # S3 sends a test message as it creates the bucket.
    DependsOn: [TrainQueuePolicy, ScoreQueuePolicy]
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: { SSEAlgorithm: AES256 }
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      OwnershipControls:
        Rules:
          - ObjectOwnership: BucketOwnerEnforced
      LifecycleConfiguration:
        Rules:
          - Id: abandoned-uploads
            Status: Enabled
            AbortIncompleteMultipartUpload: { DaysAfterInitiation: 3 }
      NotificationConfiguration:
        QueueConfigurations:
          - Event: s3:ObjectCreated:*
            Queue: !GetAtt TrainQueue.Arn
            Filter: { S3Key: { Rules: [{ Name: prefix, Value: datasets/ }] } }
          - Event: s3:ObjectRemoved:*
            Queue: !GetAtt TrainQueue.Arn
            Filter: { S3Key: { Rules: [{ Name: prefix, Value: datasets/ }] } }
          - Event: s3:LifecycleExpiration:*
            Queue: !GetAtt TrainQueue.Arn
            Filter: { S3Key: { Rules: [{ Name: prefix, Value: datasets/ }] } }
          - Event: s3:ObjectCreated:*
            Queue: !GetAtt ScoreQueue.Arn
            Filter: { S3Key: { Rules: [{ Name: prefix, Value: inbox/ }] } }

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: TlsOnly
            Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition: { Bool: { aws:SecureTransport: "false" } }

Outputs:
  BucketName:
    Description: Upload labelled files to datasets/<model>/ here
    Value: !Ref Bucket
