# The bot's AWS stack. docs/operating.md explains how to deploy it and how to look after it.
service: sixtakes
frameworkVersion: '4'
configValidationMode: error

plugins:
  # Builds the zip, stores the token, registers the webhook, and supplies the `bot:` variables.
  # It also adds the function `live` and its APIs, from deploy/live-table.yml.
  - ./deploy/plugin.js

custom:
  stack: ${self:service}-${sls:stage}
  parameter: /${self:custom.stack}/token
  tablePolicy:
    prod: Retain
  # A first deployment that fails must not leave its table outside the stack.
  tableDeletion:
    prod: RetainExceptOnCreate

provider:
  name: aws
  stage: prod
  runtime: python3.13
  architecture: ${param:architecture, 'arm64'}
  deploymentMethod: direct
  versionFunctions: false
  logRetentionInDays: 30
  environment:
    SIXTAKES_TABLE: ${self:custom.stack}
    SIXTAKES_QUEUE_URL: !Ref Wakeups
    SIXTAKES_TOKEN_PARAMETER: ${self:custom.parameter}
    SIXTAKES_ALLOWED_CHATS: ${bot:allowedChats}
    SIXTAKES_OPERATOR: ${bot:operator}
    SIXTAKES_PUBLIC_TABLES: ${bot:publicTables}
    TELEGRAM_API_URL: ${bot:apiUrl}
    # A function of this size has less than one core, so more threads only compete.
    OPENBLAS_NUM_THREADS: '1'

package:
  artifact: build/sixtakes.zip

functions:
  webhook:
    handler: handlers.webhook.handler
    description: Answers Telegram's updates
    role: WebhookRole
    # Most of a call is spent waiting for Telegram, and waiting is billed by the megabyte.
    memorySize: 512
    # A delivery may take 40 seconds when Telegram holds its calls, and a reply 11 more.
    timeout: 60
    # Open to the world: the handler checks Telegram's secret before anything else.
    url: true

  wakeup:
    handler: handlers.wakeup.handler
    description: Runs timers, computer players and retries
    role: WakeupRole
    # CPU comes with memory. At this size nine hard computer players think for about a second.
    memorySize: 512
    timeout: 75
    # A wake-up queues its successor, and Lambda would cut that chain at about 16 links.
    recursiveLoop: Allow
    events:
      - sqs:
          arn: !GetAtt Wakeups.Arn
          batchSize: 4
          functionResponseType: ReportBatchItemFailures
          maximumConcurrency: ${bot:wakeupConcurrency}

resources:
  - ${file(deploy/roles.yml)}
  - ${file(deploy/alarms.yml)}
  - Metadata:
      # W3005 calls it redundant that serverless gives each function a DependsOn for its role.
      cfn-lint: { config: { ignore_checks: [W3005] } }

    Resources:
      Table:
        Type: AWS::DynamoDB::Table
        DeletionPolicy: ${self:custom.tableDeletion.${sls:stage}, 'Delete'}
        UpdateReplacePolicy: ${self:custom.tablePolicy.${sls:stage}, 'Delete'}
        Properties:
          TableName: ${self:custom.stack}
          BillingMode: PAY_PER_REQUEST
          AttributeDefinitions:
            - { AttributeName: pk, AttributeType: S }
            - { AttributeName: sk, AttributeType: S }
          KeySchema:
            - { AttributeName: pk, KeyType: HASH }
            - { AttributeName: sk, KeyType: RANGE }
          TimeToLiveSpecification: { AttributeName: expires_at, Enabled: true }
          PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true }

      Wakeups:
        Type: AWS::SQS::Queue
        Properties:
          QueueName: ${self:custom.stack}-wakeups
          # 1,000 tries, 90 seconds apart, last 25 hours. A throttled delivery counts as a try,
          # so with fewer an outage could cost a table its only wake-up.
        # handlers/wakeup.py tells the operator of the last few.
          VisibilityTimeout: 90
          MessageRetentionPeriod: 345600 # 4 days
          RedrivePolicy:
            maxReceiveCount: 1000
            deadLetterTargetArn: !GetAtt DeadLetters.Arn

      DeadLetters:
        Type: AWS::SQS::Queue
        Properties:
          QueueName: ${self:custom.stack}-dead-letters
          MessageRetentionPeriod: 1209600 # 14 days

    Outputs:
      QueueUrl:
        Value: !Ref Wakeups
      Operator:
        Value: ${bot:operator}
      # The next deployment makes a backup first, if its own differ.
      Formats:
        Value: ${bot:formats}
