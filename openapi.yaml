openapi: 3.1.0
info: {description: 'How well do raters agree? Send ratings or a table with an explicit list of levels, and get kappa with
    both standard errors, a bootstrap interval and warnings. Nothing is stored, and the same request always gets the same
    answer. A field set to null counts as left out.', title: kappa-service, version: 1.2.0}
security:
- {}
- apiKey: []
paths:
  /v1/cohen:
    post:
      operationId: cohen
      tags: [estimators]
      summary: Cohen's kappa
      description: Two raters; chance comes from each rater's own use of the levels.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StudyRequest'}
            example:
              levels: ['yes', 'no']
              table:
              - [60, 10]
              - [15, 15]
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Estimate'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/scott:
    post:
      operationId: scott
      tags: [estimators]
      summary: Scott's pi
      description: Two raters; chance comes from their pooled use of the levels.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StudyRequest'}
            example:
              levels: ['yes', 'no']
              ratings:
              - ['yes', 'yes']
              - ['yes', 'no']
              - ['no', 'no']
              frequencies: [40, 9, 31]
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Estimate'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/fleiss:
    post:
      operationId: fleiss
      tags: [estimators]
      summary: Fleiss' kappa
      description: Two or more raters; chance comes from their pooled use of the levels.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StudyRequest'}
            example:
              levels: [cat, dog, fox]
              counts:
              - [4, 0, 0]
              - [1, 3, 0]
              - [0, 1, 3]
              - [0, 4, 0]
              - [0, 0, 4]
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Estimate'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/conger:
    post:
      operationId: conger
      tags: [estimators]
      summary: Conger's kappa
      description: Two or more known raters; chance comes from each rater's own use of the levels.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StudyRequest'}
            example:
              levels: [none, mild, severe]
              ratings:
                ann: [none, mild, severe, none, mild, severe, none, mild]
                bo: [none, mild, severe, mild, mild, severe, none, none]
                cy: [none, severe, severe, none, mild, mild, none, null]
              scale: ordinal
              weights: linear
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Estimate'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/gwet:
    post:
      operationId: gwet
      tags: [estimators]
      summary: Gwet's AC1
      description: Two or more raters; AC1, or AC2 with weights. Stays high when one level dominates.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StudyRequest'}
            example:
              levels: ['yes', 'no']
              table:
              - [88, 5]
              - [5, 2]
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Estimate'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/brennan-prediger:
    post:
      operationId: brennan_prediger
      tags: [estimators]
      summary: Brennan-Prediger coefficient
      description: Two or more raters; chance is a uniform guess. Also called PABAK, or free-marginal kappa.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StudyRequest'}
            example:
              levels: ['yes', 'no']
              table:
              - [60, 10]
              - [15, 15]
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Estimate'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/krippendorff:
    post:
      operationId: krippendorff
      tags: [estimators]
      summary: Krippendorff's alpha
      description: Any number of raters, with gaps. `scale` picks the metric; continuous scores need no `levels`.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StudyRequest'}
            example:
              levels: [1, 2, 3]
              scale: ordinal
              records:
              - {subject: a, rater: ann, label: 1}
              - {subject: a, rater: bo, label: 1}
              - {subject: b, rater: bo, label: 2}
              - {subject: b, rater: cy, label: 3}
              - {subject: c, rater: ann, label: 3}
              - {subject: c, rater: bo, label: 3}
              - {subject: d, rater: bo, label: 1}
              - {subject: d, rater: cy, label: 2}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Estimate'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/icc:
    post:
      operationId: icc
      tags: [analyses]
      summary: Intraclass correlations
      description: The six Shrout-Fleiss forms for numeric scores, with tests, intervals and measurement error.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/IccRequest'}
            example:
              ratings:
              - [9, 2, 5, 8]
              - [6, 1, 3, 2]
              - [8, 4, 6, 8]
              - [7, 1, 2, 6]
              - [10, 5, 6, 9]
              - [6, 2, 4, 7]
          multipart/form-data:
            schema: {$ref: '#/components/schemas/UploadWithoutLevels'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/IccAnswer'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/report:
    post:
      operationId: report
      tags: [analyses]
      summary: The whole analysis
      description: 'Picks the estimator, says why, and adds every breakdown. `Accept: text/html` gives a page to hand on.'
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReportRequest'}
            example:
              levels: [none, mild, severe]
              ratings:
                ann: [none, mild, severe, none, mild, severe, none, mild]
                bo: [none, mild, severe, mild, mild, severe, none, none]
                cy: [none, severe, severe, none, mild, mild, none, null]
              scale: ordinal
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/html`, `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`,
            `text/markdown`.
          content:
            application/json:
              schema:
                anyOf:
                - {$ref: '#/components/schemas/Report'}
                - {$ref: '#/components/schemas/Regions'}
                - {$ref: '#/components/schemas/Preferences'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/pairwise:
    post:
      operationId: pairwise
      tags: [analyses]
      summary: Every pair of raters
      description: Cohen's kappa for each pair, on the subjects that it shares.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PairwiseRequest'}
            example:
              levels: [none, mild, severe]
              ratings:
                ann: [none, mild, severe, none, mild, severe, none, mild]
                bo: [none, mild, severe, mild, mild, severe, none, none]
                cy: [none, severe, severe, none, mild, mild, none, null]
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Pairwise'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/raters:
    post:
      operationId: raters
      tags: [analyses]
      summary: Each rater
      description: Each rater against the rest or a gold standard, and whether a candidate can stand in for them.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RatersRequest'}
            example:
              levels: [none, mild, severe]
              ratings:
                ann: [none, mild, severe, none, mild, severe, none, mild]
                bo: [none, mild, severe, mild, mild, severe, none, none]
                cy: [none, severe, severe, none, mild, mild, none, null]
              gold: ann
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Raters'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/disputed:
    post:
      operationId: disputed
      tags: [analyses]
      summary: What to adjudicate
      description: The subjects with the least agreement, and the levels most often confused.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/DisputedRequest'}
            example:
              levels: [none, mild, severe]
              ratings:
                ann: [none, mild, severe, none, mild, severe, none, mild]
                bo: [none, mild, severe, mild, mild, severe, none, none]
                cy: [none, severe, severe, none, mild, mild, none, null]
              limit: 3
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Disputed'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/subjects:
    post:
      operationId: subjects
      tags: [analyses]
      summary: Each subject's agreement
      description: From 0 to 1 across all its questions, whatever other subjects are sent, so that a tool can route it for
        review. One subject is enough, and one rating is no error.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SubjectsRequest'}
            example:
              subjects: [t1, t2]
              raters: [ann, bo, cy]
              questions:
                topic:
                  ratings:
                  - [bug, bug, login]
                  - [refund, null, null]
                minutes:
                  ratings:
                  - [10, 12, 11]
                  - [30, null, null]
                  tolerance: 2
          multipart/form-data:
            schema: {$ref: '#/components/schemas/UploadWithoutLevels'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Subjects'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/compare:
    post:
      operationId: compare
      tags: [analyses]
      summary: Do two kappas differ?
      description: The difference a - b with its test and interval, on the same subjects or on independent ones.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CompareRequest'}
            example:
              levels: ['yes', 'no']
              a:
                table:
                - [45, 5]
                - [5, 45]
              b:
                table:
                - [38, 12]
                - [11, 39]
          multipart/form-data:
            schema: {$ref: '#/components/schemas/ComparedUploads'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/html`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Comparison'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/retest:
    post:
      operationId: retest
      tags: [analyses]
      summary: Repeated readings
      description: Each rater against their own other rounds, and agreement within and between raters.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RetestRequest'}
            example:
              levels: [0, 1]
              records:
              - {subject: 0, rater: ann, round: 1, label: 1}
              - {subject: 1, rater: ann, round: 1, label: 1}
              - {subject: 2, rater: ann, round: 1, label: 0}
              - {subject: 3, rater: ann, round: 1, label: 0}
              - {subject: 4, rater: ann, round: 1, label: 1}
              - {subject: 5, rater: ann, round: 1, label: 0}
              - {subject: 0, rater: ann, round: 2, label: 1}
              - {subject: 1, rater: ann, round: 2, label: 1}
              - {subject: 2, rater: ann, round: 2, label: 0}
              - {subject: 3, rater: ann, round: 2, label: 0}
              - {subject: 4, rater: ann, round: 2, label: 1}
              - {subject: 5, rater: ann, round: 2, label: 1}
              - {subject: 0, rater: bo, round: 1, label: 1}
              - {subject: 1, rater: bo, round: 1, label: 0}
              - {subject: 2, rater: bo, round: 1, label: 0}
              - {subject: 3, rater: bo, round: 1, label: 0}
              - {subject: 4, rater: bo, round: 1, label: 1}
              - {subject: 5, rater: bo, round: 1, label: 0}
              - {subject: 0, rater: bo, round: 2, label: 1}
              - {subject: 1, rater: bo, round: 2, label: 0}
              - {subject: 2, rater: bo, round: 2, label: 0}
              - {subject: 3, rater: bo, round: 2, label: 1}
              - {subject: 4, rater: bo, round: 2, label: 1}
              - {subject: 5, rater: bo, round: 2, label: 0}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/RetestUpload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/html`, `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Retest'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/judges:
    post:
      operationId: judges
      tags: [analyses]
      summary: Can a model stand in for the people?
      description: 'Each candidate against a panel: a decision with a margin, the alternative annotator test, and how it leans.'
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/JudgesRequest'}
            example:
              levels: [none, mild, severe]
              ratings:
                ann: [none, mild, severe, none, mild, severe, none, mild]
                bo: [none, mild, severe, mild, mild, severe, none, none]
                cy: [none, severe, severe, none, mild, mild, none, null]
              candidates: [cy]
              scale: ordinal
          multipart/form-data:
            schema: {$ref: '#/components/schemas/JudgesUpload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/html`, `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Judges'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/preferences:
    post:
      operationId: preferences
      tags: [analyses]
      summary: Which of two answers is better?
      description: 'Pairwise votes and rankings: the people''s kappa, each rater and candidate, their habits of position and
        length, and the systems'' Bradley-Terry strengths.'
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PreferencesRequest'}
            example:
              records:
              - {subject: q1, rater: ann, first: alpha, second: beta, choice: first}
              - {subject: q1, rater: bo, first: beta, second: alpha, choice: tie}
              - subject: q2
                rater: ann
                ranking:
                - beta
                - [alpha, gamma]
              - subject: q2
                rater: bo
                ranking: [beta, gamma, alpha]
          multipart/form-data:
            schema: {$ref: '#/components/schemas/PreferencesUpload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/html`, `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`,
            `text/markdown`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Preferences'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/consensus:
    post:
      operationId: consensus
      tags: [analyses]
      summary: A final label for every subject
      description: The label that the votes point to, how safe it is, who voted what, and how accurate each rater seems.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ConsensusRequest'}
            example:
              levels: [none, mild, severe]
              ratings:
                ann: [none, mild, severe, none, mild, severe, none, mild]
                bo: [none, mild, severe, mild, mild, severe, none, none]
                cy: [none, severe, severe, none, mild, mild, none, null]
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/html`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Consensus'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/regions:
    post:
      operationId: regions
      tags: [analyses]
      summary: Agreement on spans, segments, shapes, masks and points
      description: Matches each pair of raters' regions one to one, and gives F1 with its interval and chance level, what
        the disagreement consists of, and the worst subjects.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RegionsRequest'}
            example:
              levels: [PER, LOC]
              documents:
                d1: {text: Mira flew to Port Ellis.}
              records:
              - subject: d1
                rater: ann
                regions:
                - {label: PER, start: 0, end: 4}
                - {label: LOC, start: 13, end: 23}
              - subject: d1
                rater: bo
                regions:
                - {label: PER, start: 0, end: 4}
                - {label: LOC, start: 18, end: 23}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/RegionsUpload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/html`, `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`,
            `text/markdown`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Regions'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/sample-size:
    post:
      operationId: sample_size
      tags: [analyses]
      summary: How many subjects, and how many raters?
      description: The subjects needed for an interval's half-width, or for power against a bar; and the raters needed for
        a reliable vote or mean. It starts from a kappa, an ICC or a pilot's data.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SampleSizeRequest'}
            example:
              prevalence: [0.8, 0.2]
              kappa: 0.7
              n_raters: 2
              half_width: 0.1
          multipart/form-data:
            schema: {$ref: '#/components/schemas/PilotUpload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/html`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SampleSize'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/batch:
    post:
      operationId: batch
      tags: [analyses]
      summary: Many analyses at once
      description: Each request has its own status. Given a file, reports on every question in it; `questions` in its options
        then holds each question's own options, by name.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BatchRequest'}
            example:
              requests:
              - id: week 1
                endpoint: cohen
                body:
                  levels: ['yes', 'no']
                  table:
                  - [60, 10]
                  - [15, 15]
              - id: week 2
                endpoint: fleiss
                body:
                  levels: [none, mild, severe]
                  ratings:
                    ann: [none, mild, severe, none, mild, severe, none, mild]
                    bo: [none, mild, severe, mild, mild, severe, none, none]
                    cy: [none, severe, severe, none, mild, mild, none, null]
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: The answer. With an `Accept` header it also comes as `text/html`, `image/svg+xml`, `text/csv`, `application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`,
            `text/markdown`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Batch'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /v1/inspect:
    post:
      operationId: inspect
      tags: [analyses]
      summary: What a file holds
      description: How it is read, and its raters, questions and labels, so that a person can confirm the levels.
      parameters:
      - {$ref: '#/components/parameters/RequestId'}
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: {$ref: '#/components/schemas/UploadWithoutLevels'}
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Inspection'}
        '400': {$ref: '#/components/responses/Problem400'}
        '401': {$ref: '#/components/responses/Problem401'}
        '413': {$ref: '#/components/responses/Problem413'}
        '422': {$ref: '#/components/responses/Problem422'}
        '503': {$ref: '#/components/responses/Problem503'}
  /healthz:
    get:
      operationId: health
      tags: [operation]
      summary: Is the server up?
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema: {type: object}
  /metrics:
    get:
      operationId: metrics
      tags: [operation]
      summary: Prometheus metrics
      responses:
        '200':
          description: The answer.
          content:
            text/plain:
              schema: {type: string}
components:
  schemas:
    Upload:
      type: object
      properties:
        file: {type: string, format: binary, description: 'A tool''s export, or a sheet with columns such as item, ann, bo.
            For several, send a zip or repeat this part.'}
        options:
          type: string
          description: 'JSON: the endpoint''s request without its data, and any fields of FileOptions.'
          examples: ['{"levels": ["yes", "no"]}']
        config: {type: string, format: binary, description: 'A Label Studio labelling config, which supplies levels and scales.'}
      required: [file]
    UploadWithoutLevels:
      type: object
      properties:
        file: {type: string, format: binary, description: 'A tool''s export, or a sheet with columns such as item, ann, bo.
            For several, send a zip or repeat this part.'}
        options:
          type: string
          description: 'JSON: the endpoint''s request without its data, and any fields of FileOptions.'
          examples: ['{}']
        config: {type: string, format: binary, description: 'A Label Studio labelling config, which supplies levels and scales.'}
      required: [file]
    JudgesUpload:
      type: object
      properties:
        file: {type: string, format: binary, description: 'A tool''s export, or a sheet with columns such as item, ann, bo,
            model. For several, send a zip or repeat this part.'}
        options:
          type: string
          description: 'JSON: the endpoint''s request without its data, and any fields of FileOptions.'
          examples: ['{"levels": ["yes", "no"], "candidates": ["model"]}']
        config: {type: string, format: binary, description: 'A Label Studio labelling config, which supplies levels and scales.'}
      required: [file]
    PreferencesUpload:
      type: object
      properties:
        file: {type: string, format: binary, description: 'A tool''s export, or a sheet with columns such as question, judge,
            model_a, model_b, winner. For several, send a zip or repeat this part.'}
        options:
          type: string
          description: 'JSON: the endpoint''s request without its data, and any fields of FileOptions.'
          examples: ['{}']
        config: {type: string, format: binary, description: 'A Label Studio labelling config, which supplies levels and scales.'}
      required: [file]
    PilotUpload:
      type: object
      properties:
        file: {type: string, format: binary, description: 'A tool''s export, or a sheet with columns such as item, ann, bo.
            For several, send a zip or repeat this part.'}
        options:
          type: string
          description: 'JSON: the endpoint''s request without its data, and any fields of FileOptions.'
          examples: ['{"levels": ["yes", "no"], "half_width": 0.1}']
        config: {type: string, format: binary, description: 'A Label Studio labelling config, which supplies levels and scales.'}
      required: [file]
    RetestUpload:
      type: object
      properties:
        file: {type: string, format: binary, description: 'A tool''s export, or a sheet with columns such as item, rater,
            round, label. For several, send a zip or repeat this part.'}
        options:
          type: string
          description: 'JSON: the endpoint''s request without its data, and any fields of FileOptions.'
          examples: ['{"levels": ["yes", "no"]}']
        config: {type: string, format: binary, description: 'A Label Studio labelling config, which supplies levels and scales.'}
      required: [file]
    RegionsUpload:
      type: object
      properties:
        file: {type: string, format: binary, description: 'A tool''s export, or a sheet with columns such as document, rater,
            label, start, end. For several, send a zip or repeat this part.'}
        options:
          type: string
          description: 'JSON: the endpoint''s request without its data, and any fields of FileOptions.'
          examples: ['{"levels": ["PER", "LOC"]}']
        config: {type: string, format: binary, description: 'A Label Studio labelling config, which supplies levels and scales.'}
      required: [file]
    ComparedUploads:
      type: object
      properties:
        a: {type: string, format: binary, description: The ratings of one side.}
        b: {type: string, format: binary, description: The ratings of the other.}
        file: {type: string, format: binary, description: 'In place of `a` and `b`: one file, whose sides the options tell
            apart.'}
        options:
          type: string
          description: 'JSON: the endpoint''s request without its data, and any fields of FileOptions.'
          examples: ['{"levels": ["yes", "no"]}']
        config: {type: string, format: binary, description: 'A Label Studio labelling config, which supplies levels and scales.'}
    Columns:
      type: object
      properties:
        subject:
          description: The subject's id, in one column or several. With [], the row is the subject.
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
        rater:
          description: The rater's id, in a long sheet or one with raters in rows.
          anyOf:
          - {type: string}
          - {type: integer}
        label:
          description: The rating, in a long sheet; or a column for each question.
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
        question:
          description: The question that a row answers.
          anyOf:
          - {type: string}
          - {type: integer}
        frequency:
          description: How many subjects a row stands for.
          anyOf:
          - {type: string}
          - {type: integer}
        cluster:
          description: The patient or document that a subject belongs to.
          anyOf:
          - {type: string}
          - {type: integer}
        group:
          description: The site, language or date by which to break the answer down; one column or several.
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
        round:
          description: Which reading a row is, where raters read a subject more than once.
          anyOf:
          - {type: string}
          - {type: integer}
        raters:
          description: The columns that hold ratings, in a wide sheet.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        questions: {description: 'For each of several questions, its column by rater; or with raters in rows, by subject.',
          $ref: '#/components/schemas/ColumnsByRater'}
        rounds: {description: 'In a wide sheet where raters read again: for each round, its column by rater.', $ref: '#/components/schemas/ColumnsByRater'}
        levels:
          description: The columns that are headed by a level, and hold counts or 0 and 1.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: The columns that hold ratings, in a sheet with raters in rows.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        gold:
          description: A column of known answers, which is not one of the raters.
          anyOf:
          - {type: string}
          - {type: integer}
        candidates:
          description: The columns of models or new hires, to set against the raters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        first:
          description: 'Of preferences: the system that was shown first.'
          anyOf:
          - {type: string}
          - {type: integer}
        second:
          description: 'Of preferences: the system that was shown second.'
          anyOf:
          - {type: string}
          - {type: integer}
        choice:
          description: 'Of preferences: the winner, where a cell such as A means a side.'
          anyOf:
          - {type: string}
          - {type: integer}
        winner:
          description: 'Of preferences: the winner, where a cell such as A is a system''s name.'
          anyOf:
          - {type: string}
          - {type: integer}
        ranking:
          description: 'Of preferences: the systems from the best, as a list or as "b > a = c".'
          anyOf:
          - {type: string}
          - {type: integer}
        first_length:
          description: 'Of preferences: the length of the first answer.'
          anyOf:
          - {type: string}
          - {type: integer}
        second_length:
          description: 'Of preferences: the length of the second answer.'
          anyOf:
          - {type: string}
          - {type: integer}
        start:
          description: 'Of regions: where a span starts, or the columns of a box''s left and top.'
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
        centre:
          description: 'Of regions: the middle, in place of `start`.'
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
        end:
          description: 'Of regions: just past a span''s end, or a box''s right and bottom.'
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
        last:
          description: 'Of regions: the last character or token, in place of `end`.'
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
        size:
          description: 'Of regions: a span''s length, or a box''s width and height, in place of `end`.'
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
        polygon:
          description: 'Of regions: an outline''s points.'
          anyOf:
          - {type: string}
          - {type: integer}
        point:
          description: 'Of regions: the columns of a point''s x and y, and perhaps z.'
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
        text:
          description: 'Of regions: the whole text of the subject.'
          anyOf:
          - {type: string}
          - {type: integer}
        ignore:
          description: Columns to leave out.
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
      additionalProperties: false
    FileOptions:
      type: object
      properties:
        question:
          description: Which question to analyse, where the file holds several.
          anyOf:
          - {type: string}
          - {type: integer}
        format:
          description: 'The layout or the tool. Default: told from the file.'
          type: string
          enum: [wide, long, counts, table, records, votes, one-hot, raters-in-rows, file-per-rater, label-studio, argilla,
            doccano, prodigy, mturk, toloka, rayyan, regions, coco, cvat, png, brat, conll, preferences]
        columns: {description: Which column is which., $ref: '#/components/schemas/Columns'}
        where:
          description: 'The rows to keep, such as {"language": ["en", "de"], "age": {"from": 18}, "id": {"not": ""}}.'
          type: object
          additionalProperties:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
            - type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
            - type: object
              properties:
                from:
                  anyOf:
                  - {type: number}
                  - {type: string, format: date}
                to:
                  anyOf:
                  - {type: number}
                  - {type: string, format: date}
                not:
                  anyOf:
                  - {type: string}
                  - {type: number}
                  - {type: boolean}
                  - type: array
                    items:
                      anyOf:
                      - {type: string}
                      - {type: number}
                      - {type: boolean}
        skip_rows:
          description: Rows to leave out, numbered as a spreadsheet shows them; or an object of them by file.
          anyOf:
          - type: array
            items: {type: integer, minimum: 1}
          - type: object
            additionalProperties:
              type: array
              items: {type: integer, minimum: 1}
        read_as:
          description: 'The label to read for what is typed in a rating''s cell, such as {"Y": "yes", "": "no"}.'
          type: object
          additionalProperties:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        expand:
          description: 'In JSON, the path of the list whose members are the rows, or "" for none. Default: of answers.'
          anyOf:
          - {type: string}
          - {type: integer}
        period:
          description: Groups the dates in `columns.group` by day, ISO week or month.
          type: string
          enum: [day, week, month]
        date_order:
          description: Whether 01/02/2026 has the day or the month first.
          type: string
          enum: [day-first, month-first]
        sheet:
          description: A workbook's sheet; or several, such as one for each rater.
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
        first_row: {description: 'The row at which the table starts, counted from 1. Default: below any title.', type: integer,
          minimum: 1, maximum: 1000}
        last_row: {description: 'The row at which the table ends. Default: above any closing totals or notes.', type: integer,
          minimum: 1, maximum: 1000000000}
        header: {description: 'Whether the sheet has a header row. Default: told from its cells.', type: boolean}
        header_rows: {description: '2 where one row of headings stands above another, as in merged cells.', type: integer,
          minimum: 1, maximum: 2}
        delimiter:
          description: 'What separates the cells. Default: told from the first rows.'
          type: string
          enum: [',', ;, "\t", '|']
        quotes: {description: 'false where quotation marks are ordinary characters, and enclose no cell. Default: true.',
          type: boolean}
        encoding: {description: 'The text''s encoding, such as "cp1250". Default: told from its bytes.', type: string}
        unanswered:
          description: 'In a tool''s export, what a submitted answer with nothing ticked or marked is. Default: told from
            the export.'
          type: string
          enum: [empty, not-rated]
        decimal:
          description: The decimal mark, where a sheet has numbers such as 1,234 that could be either.
          type: string
          enum: [., ',']
      additionalProperties: false
    QuestionRequest:
      type: object
      properties:
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each; or as `regions` or `preferences` takes them.
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/RatingRecord'}
          - type: array
            items: {$ref: '#/components/schemas/RegionRecord'}
          - type: array
            items: {$ref: '#/components/schemas/VoteRecord'}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order. Needed only for an order, and for `counts`.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        unit: {description: 'What an edit of free text changes. Default: characters.', $ref: '#/components/schemas/Unit'}
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: Values that mean not rated. null always does; a level never does.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        duplicates: {description: What to do when a rater gave one subject two labels., $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance.', type: boolean}
        parents: {description: 'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree
            only in part, and the answer adds `by_depth`.', $ref: '#/components/schemas/Parents'}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        distances:
          description: Alpha's difference between each two levels, as a symmetric matrix with 0 for a match.
          type: array
          items:
            type: array
            items: {type: number, minimum: 0}
        tolerance: {description: Two scores agree if they differ by this or less. On an ordinal scale it counts steps., type: number,
          minimum: 0, maximum: 1.0e+18}
        documents: {description: 'By subject: its `text` or its `length`; or an image''s `width` and `height`.', $ref: '#/components/schemas/Documents'}
        kind: {description: 'What the regions lie in. Default: `text` for spans with whole-number bounds, and `time` for other
            spans.', $ref: '#/components/schemas/RegionKind'}
        overlap: {description: 'The least IoU of a match: 1 for exact, 0 for any overlap.', type: number, minimum: 0, maximum: 1}
        radius: {description: 'For points: how far apart two may be, in their own units, and still match.', type: number,
          minimum: 0, maximum: 10000000000000.0}
      additionalProperties: false
    BootstrapOptions:
      type: object
      properties:
        method:
          description: '`smoothed` keeps its coverage in small studies; `percentile` and `bca` are the classic methods. Default:
            "smoothed".'
          type: string
          enum: [smoothed, percentile, bca]
        resamples: {description: 'How many resamples. Default: 2000.', type: integer, minimum: 10, maximum: 100000}
        seed: {description: 'The same seed gives the same interval. Default: 0.', type: integer, minimum: 0, maximum: 9007199254740992}
      additionalProperties: false
    StudyRequest:
      type: object
      properties:
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        table:
          description: k x k counts for two raters, the first rater in rows.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order, used or not. Required except for continuous scores and text.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        unit: {description: 'What an edit of free text changes. Default: characters.', $ref: '#/components/schemas/Unit'}
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: 'Values that mean not rated. null always does; a level never does. Default: ["","NA","NaN"].'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        missing_rule: {description: '`paired` leaves out subjects with one rating. `gwet` lets them into p_e, as irrCAC does.
            Default: "paired".', $ref: '#/components/schemas/MissingRule'}
        duplicates: {description: 'What to do when a rater gave one subject two labels. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance. Default: false.', type: boolean}
        parents: {description: 'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree
            only in part, and the answer adds `by_depth`.', $ref: '#/components/schemas/Parents'}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        distances:
          description: Alpha's difference between each two levels, as a symmetric matrix with 0 for a match.
          type: array
          items:
            type: array
            items: {type: number, minimum: 0}
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        bootstrap:
          description: false, or the options of the bootstrap interval. On by default.
          oneOf:
          - {type: boolean}
          - {$ref: '#/components/schemas/BootstrapOptions'}
        raters_are: {description: '`fixed`: the SE and the interval hold for these raters. `sampled`: for others from the
            same pool too. Default: fixed, but sampled for ICC2, whose model that is.', $ref: '#/components/schemas/RatersAre'}
        benchmark: {description: 'Adds the Landis-Koch band, and the probability of each band.', $ref: '#/components/schemas/BenchmarkName'}
        null_kappa: {description: 'The bar to test against. `test.verdict` says on which side of it the interval lies. Default:
            0.', type: number, minimum: -1, maximum: 1}
      additionalProperties: false
    IccRequest:
      type: object
      properties:
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        table:
          description: k x k counts for two raters, the first rater in rows.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order, used or not. Required except for continuous scores and text.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale:
          description: 'Scores are numeric. Default: "interval".'
          type: string
          enum: [interval, ratio]
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: 'Values that mean not rated. null always does; a level never does. Default: ["","NA","NaN"].'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        missing_rule: {description: '`paired` leaves out subjects with one rating. `gwet` lets them into p_e, as irrCAC does.
            Default: "paired".', $ref: '#/components/schemas/MissingRule'}
        duplicates: {description: 'What to do when a rater gave one subject two labels. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance. Default: false.', type: boolean}
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        bootstrap:
          description: false, or the options of the bootstrap interval. On by default.
          oneOf:
          - {type: boolean}
          - {$ref: '#/components/schemas/BootstrapOptions'}
        raters_are: {description: '`fixed`: the SE and the interval hold for these raters. `sampled`: for others from the
            same pool too. Default: fixed, but sampled for ICC2, whose model that is.', $ref: '#/components/schemas/RatersAre'}
        benchmark: {description: 'Adds the Landis-Koch band, and the probability of each band.', $ref: '#/components/schemas/BenchmarkName'}
        null_kappa: {description: 'The bar to test against. `test.verdict` says on which side of it the interval lies. Default:
            0.', type: number, minimum: -1, maximum: 1}
      additionalProperties: false
    ReportRequest:
      type: object
      properties:
        panel:
          description: 'The people. Default: every rater who is neither a candidate nor the gold standard.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        margin: {description: 'How far a candidate''s kappa may fall below the people''s, or the baseline''s, and still pass.
            Default: 0.1, or a fifth of that kappa if that is less.', type: number, minimum: 0, maximum: 1}
        epsilon: {description: 'The alternative annotator test''s allowance: 0.1 for a crowd, 0.15 for skilled raters, 0.2
            for experts. Default: 0.1.', type: number, minimum: 0, maximum: 1}
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        table:
          description: k x k counts for two raters, the first rater in rows.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order, used or not. Required except for continuous scores and text.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        unit: {description: 'What an edit of free text changes. Default: characters.', $ref: '#/components/schemas/Unit'}
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: 'Values that mean not rated. null always does; a level never does. Default: ["","NA","NaN"].'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        missing_rule: {description: '`paired` leaves out subjects with one rating. `gwet` lets them into p_e, as irrCAC does.
            Default: "paired".', $ref: '#/components/schemas/MissingRule'}
        duplicates: {description: 'What to do when a rater gave one subject two labels. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance. Default: false.', type: boolean}
        parents: {description: 'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree
            only in part, and the answer adds `by_depth`.', $ref: '#/components/schemas/Parents'}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        distances:
          description: Alpha's difference between each two levels, as a symmetric matrix with 0 for a match.
          type: array
          items:
            type: array
            items: {type: number, minimum: 0}
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        bootstrap:
          description: false, or the options of the bootstrap interval. On by default.
          oneOf:
          - {type: boolean}
          - {$ref: '#/components/schemas/BootstrapOptions'}
        raters_are: {description: '`fixed`: the SE and the interval hold for these raters. `sampled`: for others from the
            same pool too. Default: fixed, but sampled for ICC2, whose model that is.', $ref: '#/components/schemas/RatersAre'}
        benchmark: {description: 'Adds the Landis-Koch band, and the probability of each band.', $ref: '#/components/schemas/BenchmarkName'}
        null_kappa: {description: 'The bar to test against. `test.verdict` says on which side of it the interval lies. Default:
            0.', type: number, minimum: -1, maximum: 1}
        estimator: {description: 'The coefficient. Default: chosen from the design of the study.', $ref: '#/components/schemas/Estimator'}
        gold:
          description: The rater whose labels are taken as true. They do not count as one of the raters.
          anyOf:
          - {type: string}
          - {type: integer}
        candidate:
          description: A rater, such as a model or a new hire, to set against the others and not to count among them.
          anyOf:
          - {type: string}
          - {type: integer}
        candidates:
          description: Raters, such as models or new hires, to set against the people.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        baseline:
          description: One of `candidates`, such as the prompt in use. Each of the others is tested for being no worse.
          anyOf:
          - {type: string}
          - {type: integer}
        limit: {description: 'The most disputed subjects to list. Past 100 raters or 300 pairs, it lengthens those lists too.
            Default: 20.', type: integer, minimum: 1, maximum: 100000}
        min_overlap: {description: 'Leave out pairs that share fewer subjects. Default: 1, or more in a large crowd.', type: integer,
          minimum: 1, maximum: 1000000000000000}
      additionalProperties: false
    PairwiseRequest:
      type: object
      properties:
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        table:
          description: k x k counts for two raters, the first rater in rows.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order, used or not. Required except for continuous scores and text.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        unit: {description: 'What an edit of free text changes. Default: characters.', $ref: '#/components/schemas/Unit'}
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: 'Values that mean not rated. null always does; a level never does. Default: ["","NA","NaN"].'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        missing_rule: {description: '`paired` leaves out subjects with one rating. `gwet` lets them into p_e, as irrCAC does.
            Default: "paired".', $ref: '#/components/schemas/MissingRule'}
        duplicates: {description: 'What to do when a rater gave one subject two labels. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance. Default: false.', type: boolean}
        parents: {description: 'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree
            only in part, and the answer adds `by_depth`.', $ref: '#/components/schemas/Parents'}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        distances:
          description: Alpha's difference between each two levels, as a symmetric matrix with 0 for a match.
          type: array
          items:
            type: array
            items: {type: number, minimum: 0}
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        bootstrap:
          description: true, or options, for an interval on every pair. Off by default.
          oneOf:
          - {type: boolean}
          - {$ref: '#/components/schemas/BootstrapOptions'}
        benchmark: {description: 'Adds the Landis-Koch band, and the probability of each band.', $ref: '#/components/schemas/BenchmarkName'}
        null_kappa: {description: 'The bar to test against. `test.verdict` says on which side of it the interval lies. Default:
            0.', type: number, minimum: -1, maximum: 1}
        min_overlap: {description: 'Leave out pairs that share fewer subjects. Default: 1.', type: integer, minimum: 1, maximum: 1000000000000000}
      additionalProperties: false
    RatersRequest:
      type: object
      properties:
        panel:
          description: 'The people. Default: every rater who is neither a candidate nor the gold standard.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        margin: {description: 'How far a candidate''s kappa may fall below the people''s, or the baseline''s, and still pass.
            Default: 0.1, or a fifth of that kappa if that is less.', type: number, minimum: 0, maximum: 1}
        epsilon: {description: 'The alternative annotator test''s allowance: 0.1 for a crowd, 0.15 for skilled raters, 0.2
            for experts. Default: 0.1.', type: number, minimum: 0, maximum: 1}
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        table:
          description: k x k counts for two raters, the first rater in rows.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order, used or not. Required except for continuous scores and text.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        unit: {description: 'What an edit of free text changes. Default: characters.', $ref: '#/components/schemas/Unit'}
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: 'Values that mean not rated. null always does; a level never does. Default: ["","NA","NaN"].'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        missing_rule: {description: '`paired` leaves out subjects with one rating. `gwet` lets them into p_e, as irrCAC does.
            Default: "paired".', $ref: '#/components/schemas/MissingRule'}
        duplicates: {description: 'What to do when a rater gave one subject two labels. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance. Default: false.', type: boolean}
        parents: {description: 'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree
            only in part, and the answer adds `by_depth`.', $ref: '#/components/schemas/Parents'}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        distances:
          description: Alpha's difference between each two levels, as a symmetric matrix with 0 for a match.
          type: array
          items:
            type: array
            items: {type: number, minimum: 0}
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        bootstrap:
          description: false, or the options of the bootstrap interval. On by default.
          oneOf:
          - {type: boolean}
          - {$ref: '#/components/schemas/BootstrapOptions'}
        benchmark: {description: 'Adds the Landis-Koch band, and the probability of each band.', $ref: '#/components/schemas/BenchmarkName'}
        null_kappa: {description: 'The bar to test against. `test.verdict` says on which side of it the interval lies. Default:
            0.', type: number, minimum: -1, maximum: 1}
        estimator: {description: 'The coefficient. Default: chosen from the design of the study.', $ref: '#/components/schemas/Estimator'}
        gold:
          description: The rater whose labels are taken as true. They do not count as one of the raters.
          anyOf:
          - {type: string}
          - {type: integer}
        candidate:
          description: A rater, such as a model or a new hire, to set against the others and not to count among them.
          anyOf:
          - {type: string}
          - {type: integer}
        candidates:
          description: Raters, such as models or new hires, to set against the people.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
      additionalProperties: false
    DisputedRequest:
      type: object
      properties:
        panel:
          description: 'The people. Default: every rater who is neither a candidate nor the gold standard.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        table:
          description: k x k counts for two raters, the first rater in rows.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order, used or not. Required except for continuous scores and text.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        unit: {description: 'What an edit of free text changes. Default: characters.', $ref: '#/components/schemas/Unit'}
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: 'Values that mean not rated. null always does; a level never does. Default: ["","NA","NaN"].'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        missing_rule: {description: '`paired` leaves out subjects with one rating. `gwet` lets them into p_e, as irrCAC does.
            Default: "paired".', $ref: '#/components/schemas/MissingRule'}
        duplicates: {description: 'What to do when a rater gave one subject two labels. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance. Default: false.', type: boolean}
        parents: {description: 'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree
            only in part, and the answer adds `by_depth`.', $ref: '#/components/schemas/Parents'}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        distances:
          description: Alpha's difference between each two levels, as a symmetric matrix with 0 for a match.
          type: array
          items:
            type: array
            items: {type: number, minimum: 0}
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        bootstrap:
          description: false, or the options of the bootstrap interval. On by default.
          oneOf:
          - {type: boolean}
          - {$ref: '#/components/schemas/BootstrapOptions'}
        benchmark: {description: 'Adds the Landis-Koch band, and the probability of each band.', $ref: '#/components/schemas/BenchmarkName'}
        null_kappa: {description: 'The bar to test against. `test.verdict` says on which side of it the interval lies. Default:
            0.', type: number, minimum: -1, maximum: 1}
        estimator: {description: 'The coefficient. Default: chosen from the design of the study.', $ref: '#/components/schemas/Estimator'}
        gold:
          description: The rater whose labels are taken as true. They do not count as one of the raters.
          anyOf:
          - {type: string}
          - {type: integer}
        candidate:
          description: A rater, such as a model or a new hire, to set against the others and not to count among them.
          anyOf:
          - {type: string}
          - {type: integer}
        candidates:
          description: Raters, such as models or new hires, to set against the people.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        limit: {description: 'The most subjects, and the most pairs of levels, to list. Default: 20.', type: integer, minimum: 1,
          maximum: 100000}
      additionalProperties: false
    SubjectsRequest:
      type: object
      properties:
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each; or as `regions` or `preferences` takes them.
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/RatingRecord'}
          - type: array
            items: {$ref: '#/components/schemas/RegionRecord'}
          - type: array
            items: {$ref: '#/components/schemas/VoteRecord'}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order. Needed only for an order, and for `counts`.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        unit: {description: 'What an edit of free text changes. Default: characters.', $ref: '#/components/schemas/Unit'}
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: Values that mean not rated. null always does; a level never does.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        duplicates: {description: What to do when a rater gave one subject two labels., $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance.', type: boolean}
        parents: {description: 'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree
            only in part, and the answer adds `by_depth`.', $ref: '#/components/schemas/Parents'}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        distances:
          description: Alpha's difference between each two levels, as a symmetric matrix with 0 for a match.
          type: array
          items:
            type: array
            items: {type: number, minimum: 0}
        tolerance: {description: Two scores agree if they differ by this or less. On an ordinal scale it counts steps., type: number,
          minimum: 0, maximum: 1.0e+18}
        documents: {description: 'By subject: its `text` or its `length`; or an image''s `width` and `height`.', $ref: '#/components/schemas/Documents'}
        kind: {description: 'What the regions lie in. Default: `text` for spans with whole-number bounds, and `time` for other
            spans.', $ref: '#/components/schemas/RegionKind'}
        overlap: {description: 'The least IoU of a match: 1 for exact, 0 for any overlap.', type: number, minimum: 0, maximum: 1}
        radius: {description: 'For points: how far apart two may be, in their own units, and still match.', type: number,
          minimum: 0, maximum: 10000000000000.0}
        questions:
          description: 'By name, each question''s data and options. The fields beside `questions` hold for all of them. With
            a file: each question''s own options, or false to leave it out.'
          type: object
          additionalProperties: {$ref: '#/components/schemas/QuestionRequest'}
      additionalProperties: false
    Side:
      type: object
      properties:
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        table:
          description: k x k counts for two raters, the first rater in rows.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        group:
          description: Only the subjects of this one of the data's groups.
          anyOf:
          - {type: string}
          - {type: integer}
      additionalProperties: false
    CompareRequest:
      type: object
      properties:
        panel:
          description: 'The people. Default: every rater who is neither a candidate nor the gold standard.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        table:
          description: k x k counts for two raters, the first rater in rows.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order, used or not. Required except for continuous scores and text.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        unit: {description: 'What an edit of free text changes. Default: characters.', $ref: '#/components/schemas/Unit'}
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: 'Values that mean not rated. null always does; a level never does. Default: ["","NA","NaN"].'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        missing_rule: {description: '`paired` leaves out subjects with one rating. `gwet` lets them into p_e, as irrCAC does.
            Default: "paired".', $ref: '#/components/schemas/MissingRule'}
        duplicates: {description: 'What to do when a rater gave one subject two labels. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance. Default: false.', type: boolean}
        parents: {description: 'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree
            only in part, and the answer adds `by_depth`.', $ref: '#/components/schemas/Parents'}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        distances:
          description: Alpha's difference between each two levels, as a symmetric matrix with 0 for a match.
          type: array
          items:
            type: array
            items: {type: number, minimum: 0}
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        bootstrap:
          description: false, or the options of the bootstrap interval. On by default.
          oneOf:
          - {type: boolean}
          - {$ref: '#/components/schemas/BootstrapOptions'}
        raters_are: {description: '`fixed`: the SE and the interval hold for these raters. `sampled`: for others from the
            same pool too. Default: fixed, but sampled for ICC2, whose model that is.', $ref: '#/components/schemas/RatersAre'}
        benchmark: {description: 'Adds the Landis-Koch band, and the probability of each band.', $ref: '#/components/schemas/BenchmarkName'}
        null_kappa: {description: 'The bar to test against. `test.verdict` says on which side of it the interval lies. Default:
            0.', type: number, minimum: -1, maximum: 1}
        estimator: {description: 'The coefficient. Default: chosen from the design of the study.', $ref: '#/components/schemas/Estimator'}
        gold:
          description: The rater whose labels are taken as true. They do not count as one of the raters.
          anyOf:
          - {type: string}
          - {type: integer}
        candidate:
          description: A rater, such as a model or a new hire, to set against the others and not to count among them.
          anyOf:
          - {type: string}
          - {type: integer}
        candidates:
          description: Raters, such as models or new hires, to set against the people.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        paired: {description: 'Whether both sides rated the same subjects. Default: true if both read the same top-level subjects.',
          type: boolean}
        a: {description: 'The first side''s data, or just its `raters` or `group` if the data are at the top level.', $ref: '#/components/schemas/Side'}
        b: {description: 'The second side, like `a`.', $ref: '#/components/schemas/Side'}
      required: [a, b]
      additionalProperties: false
    RetestRequest:
      type: object
      properties:
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        table:
          description: k x k counts for two raters, the first rater in rows.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order, used or not. Required except for continuous scores and text.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        unit: {description: 'What an edit of free text changes. Default: characters.', $ref: '#/components/schemas/Unit'}
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: 'Values that mean not rated. null always does; a level never does. Default: ["","NA","NaN"].'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        missing_rule: {description: '`paired` leaves out subjects with one rating. `gwet` lets them into p_e, as irrCAC does.
            Default: "paired".', $ref: '#/components/schemas/MissingRule'}
        duplicates: {description: 'What to do when a rater gave one subject two labels. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance. Default: false.', type: boolean}
        parents: {description: 'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree
            only in part, and the answer adds `by_depth`.', $ref: '#/components/schemas/Parents'}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        distances:
          description: Alpha's difference between each two levels, as a symmetric matrix with 0 for a match.
          type: array
          items:
            type: array
            items: {type: number, minimum: 0}
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        bootstrap:
          description: false, or the options of the bootstrap interval. On by default.
          oneOf:
          - {type: boolean}
          - {$ref: '#/components/schemas/BootstrapOptions'}
        raters_are: {description: '`fixed`: the SE and the interval hold for these raters. `sampled`: for others from the
            same pool too. Default: fixed, but sampled for ICC2, whose model that is.', $ref: '#/components/schemas/RatersAre'}
        benchmark: {description: 'Adds the Landis-Koch band, and the probability of each band.', $ref: '#/components/schemas/BenchmarkName'}
        null_kappa: {description: 'The bar to test against. `test.verdict` says on which side of it the interval lies. Default:
            0.', type: number, minimum: -1, maximum: 1}
        estimator: {description: 'The coefficient. Default: chosen from the design of the study.', $ref: '#/components/schemas/Estimator'}
      additionalProperties: false
    JudgesRequest:
      type: object
      properties:
        panel:
          description: 'The people. Default: every rater who is neither a candidate nor the gold standard.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        margin: {description: 'How far a candidate''s kappa may fall below the people''s, or the baseline''s, and still pass.
            Default: 0.1, or a fifth of that kappa if that is less.', type: number, minimum: 0, maximum: 1}
        epsilon: {description: 'The alternative annotator test''s allowance: 0.1 for a crowd, 0.15 for skilled raters, 0.2
            for experts. Default: 0.1.', type: number, minimum: 0, maximum: 1}
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        table:
          description: k x k counts for two raters, the first rater in rows.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order, used or not. Required except for continuous scores and text.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        unit: {description: 'What an edit of free text changes. Default: characters.', $ref: '#/components/schemas/Unit'}
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: 'Values that mean not rated. null always does; a level never does. Default: ["","NA","NaN"].'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        missing_rule: {description: '`paired` leaves out subjects with one rating. `gwet` lets them into p_e, as irrCAC does.
            Default: "paired".', $ref: '#/components/schemas/MissingRule'}
        duplicates: {description: 'What to do when a rater gave one subject two labels. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance. Default: false.', type: boolean}
        parents: {description: 'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree
            only in part, and the answer adds `by_depth`.', $ref: '#/components/schemas/Parents'}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        distances:
          description: Alpha's difference between each two levels, as a symmetric matrix with 0 for a match.
          type: array
          items:
            type: array
            items: {type: number, minimum: 0}
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        bootstrap:
          description: false, or the options of the bootstrap interval. On by default.
          oneOf:
          - {type: boolean}
          - {$ref: '#/components/schemas/BootstrapOptions'}
        candidates:
          description: Raters, such as models or new hires, to set against the people.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        baseline:
          description: One of `candidates`, such as the prompt in use. Each of the others is tested for being no worse.
          anyOf:
          - {type: string}
          - {type: integer}
        gold:
          description: A gold standard. It is left out of the panel, unless there is nobody else.
          anyOf:
          - {type: string}
          - {type: integer}
      required: [candidates]
      additionalProperties: false
    PreferencesRequest:
      type: object
      properties:
        panel:
          description: 'The people. Default: every rater who is neither a candidate nor the gold standard.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        margin: {description: 'How far a candidate''s kappa may fall below the people''s, or the baseline''s, and still pass.
            Default: 0.1, or a fifth of that kappa if that is less.', type: number, minimum: 0, maximum: 1}
        epsilon: {description: 'The alternative annotator test''s allowance: 0.1 for a crowd, 0.15 for skilled raters, 0.2
            for experts. Default: 0.1.', type: number, minimum: 0, maximum: 1}
        records:
          description: 'One vote each: the systems `first` and `second` in the order shown, and the `choice`. Or a `ranking`
            from the best, in which an inner list is a tie. A rater may vote on a pair several times, in either order.'
          type: array
          items: {$ref: '#/components/schemas/VoteRecord'}
        candidates:
          description: Raters, such as model judges, to set against the people.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        baseline:
          description: One of `candidates`, such as the prompt in use. Each of the others is tested for being no worse.
          anyOf:
          - {type: string}
          - {type: integer}
        raters:
          description: 'Picks and orders the raters. Default: all, by id.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        weights:
          description: Whether a tie against a win is half a disagreement (`linear`, the default) or a whole one.
          type: string
          enum: [linear, unweighted]
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        bootstrap:
          description: false, or the options of the kappas' intervals. On by default.
          oneOf:
          - {type: boolean}
          - {$ref: '#/components/schemas/BootstrapOptions'}
      required: [records]
      additionalProperties: false
    ConsensusRequest:
      type: object
      properties:
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        clusters:
          description: A patient or document id per row. Standard errors and intervals then resample clusters.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        groups:
          description: A site, week or language per row. The answer then has each group's figure too.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: Every level in the scale's order, used or not. Required except for continuous scores and text.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        unit: {description: 'What an edit of free text changes. Default: characters.', $ref: '#/components/schemas/Unit'}
        missing:
          description: 'Values that mean not rated. null always does; a level never does. Default: ["","NA","NaN"].'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        duplicates: {description: 'What to do when a rater gave one subject two labels. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        multi_label: {description: 'Each rating is a list of levels, compared by the MASI distance. Default: false.', type: boolean}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        method:
          description: 'Default for known raters: `dawid-skene` for nominal levels or up to 9 ordinal ones, and `adjusted-median`
            on other ordered scales. For unknown raters: `median` on an ordered scale. `medoid` for free text. Otherwise `majority`.'
          type: string
          enum: [dawid-skene, majority, median, adjusted-median, medoid]
        gold:
          description: A rater whose labels are known to be right. They are final, and show which raters to trust.
          anyOf:
          - {type: string}
          - {type: integer}
      additionalProperties: false
    RegionsRequest:
      type: object
      properties:
        levels:
          description: Every label that a region may have. One is enough.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        records:
          description: 'One for each subject that a rater saw. `regions: []` is seen, with nothing marked; no record is not
            seen.'
          type: array
          items: {$ref: '#/components/schemas/RegionRecord'}
        documents: {description: 'By subject: its `text` or its `length`; or an image''s `width` and `height`.', $ref: '#/components/schemas/Documents'}
        kind: {description: 'What the regions lie in. Default: `text` for spans with whole-number bounds, and `time` for other
            spans.', $ref: '#/components/schemas/RegionKind'}
        overlap: {description: 'The least IoU of a match: 1 for exact, 0 for any overlap. Default: 0.5.', type: number, minimum: 0,
          maximum: 1}
        radius: {description: 'For points: how far apart two may be, in their own units, and still match.', type: number,
          minimum: 0, maximum: 10000000000000.0}
        raters:
          description: 'Picks and orders the raters. Default: all, by id.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        gold:
          description: The rater whose regions are taken as true. They are left out of the other figures.
          anyOf:
          - {type: string}
          - {type: integer}
        merge: {description: 'Levels to join before computing, such as {"place": ["LOC", "GPE"]}.', $ref: '#/components/schemas/Merge'}
        duplicates: {description: 'What to do when a rater has two different records of one subject. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        bootstrap:
          description: false, or the options of the intervals of `labels` and `extent`. On by default.
          oneOf:
          - {type: boolean}
          - {$ref: '#/components/schemas/BootstrapOptions'}
        limit: {description: 'The most disputed subjects to list. Default: 20.', type: integer, minimum: 1, maximum: 100000}
        min_overlap: {description: 'Leave out pairs that share fewer subjects. Default: 1, or more in a large crowd.', type: integer,
          minimum: 1, maximum: 1000000000000000}
      required: [levels, records]
      additionalProperties: false
    SampleSizeRequest:
      type: object
      properties:
        panel:
          description: 'The people. Default: every rater who is neither a candidate nor the gold standard.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        ratings:
          description: A row per subject with a cell per rater, or an object with a list per rater. null is not rated.
          oneOf:
          - type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                - {type: 'null'}
          - {$ref: '#/components/schemas/RatingsByRater'}
        records:
          description: One rating each, in any order. Raters are ordered by id, and other keys are ignored.
          type: array
          items: {$ref: '#/components/schemas/RatingRecord'}
        table:
          description: k x k counts for two raters, the first rater in rows.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        counts:
          description: A row per subject with a count per level.
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
        frequencies:
          description: How many subjects each row of `ratings` or `counts` stands for.
          type: array
          items: {type: integer, minimum: 0}
        raters:
          description: Names the columns or the sides of a table. Where the data name raters, picks and orders them.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        subjects:
          description: 'Names the rows of `ratings` or `counts`. Default: the row''s index.'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        levels:
          description: A pilot's levels, in the scale's order; or optional names, one for each share.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        scale: {description: '`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.', $ref: '#/components/schemas/Scale'}
        weights:
          description: 'Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement
            matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted.'
          anyOf:
          - {$ref: '#/components/schemas/WeightFamily'}
          - type: array
            items: {type: number, minimum: 0, maximum: 1}
          - type: array
            items:
              type: array
              items: {type: number, minimum: 0, maximum: 1}
        missing:
          description: 'Values that mean not rated. null always does; a level never does. Default: ["","NA","NaN"].'
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        duplicates: {description: 'What to do when a rater gave one subject two labels. Default: "error".', $ref: '#/components/schemas/Duplicates'}
        merge: {description: 'Levels to join before computing, such as {"bad": ["poor", "awful"]}.', $ref: '#/components/schemas/Merge'}
        parents: {description: 'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree
            only in part, and the answer adds `by_depth`.', $ref: '#/components/schemas/Parents'}
        off_scale:
          description: Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are
            none.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        confidence: {description: 'The level of every interval. Default: 0.95.', type: number, minimum: 0.5, maximum: 0.9999}
        raters_are: {description: 'For an ICC: whom its interval is to hold for. Default: sampled.', $ref: '#/components/schemas/RatersAre'}
        null_kappa: {description: Plan to show that the coefficient is above this bar., type: number, minimum: 0, maximum: 0.999}
        gold:
          description: The rater whose labels are taken as true. They do not count as one of the raters.
          anyOf:
          - {type: string}
          - {type: integer}
        candidates:
          description: Raters, such as models or new hires, to set against the people.
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        prevalence:
          description: The expected share of each level.
          type: array
          items: {type: number}
        kappa: {description: The kappa that you expect., type: number, minimum: 0, maximum: 0.999}
        icc: {description: 'The ICC(2,1) that you expect of scores, in place of `kappa` and `prevalence`.', type: number,
          minimum: 0, maximum: 0.999}
        offsets_share: {description: 'With `icc`: the share of the error that is raters'' steady offsets. Default: 0.', type: number,
          minimum: 0, maximum: 0.99}
        n_raters: {description: 'Ratings per subject. Default: as many as the pilot had, or else 2.', type: integer, minimum: 2,
          maximum: 100000}
        half_width: {description: Plan for an interval of the coefficient plus or minus this., type: number, minimum: 0.0001,
          maximum: 1}
        power: {description: 'With `null_kappa`: the chance of showing it. Default: 0.8.', type: number, minimum: 0.5, maximum: 0.9999}
        reliability: {description: Find how many raters it takes for their vote or mean to be this reliable., type: number,
          minimum: 0.01, maximum: 0.999}
      additionalProperties: false
    BatchRequest:
      type: object
      properties:
        requests:
          description: The analyses to run.
          type: array
          items: {$ref: '#/components/schemas/BatchItem'}
      required: [requests]
      additionalProperties: false
    Advice:
      type: object
      properties:
        kind:
          type: string
          enum: [rater, levels, group, subjects, gold, question]
          description: What to look into. `question` occurs only in a batch.
        names:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
          description: The raters, levels, groups or subjects that are meant; empty if none stands out.
        message: {type: string, description: For a person; its wording may change.}
      required: [kind, names, message]
    AgainstBaseline:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        confidence: {type: number}
        baseline:
          anyOf:
          - {type: string}
          - {type: integer}
        n_subjects: {type: integer}
        kappa:
          type: [number, 'null']
        kappa_baseline:
          type: [number, 'null']
        difference:
          type: [number, 'null']
        margin:
          type: [number, 'null']
          description: How far it may fall short. The default follows `kappa_baseline`.
        no_worse:
          type: [boolean, 'null']
          description: true if the interval lies above -`margin`, and false if below it.
        more_subjects:
          type: [integer, 'null']
          description: About how many more would settle `no_worse`, if any would.
        message: {type: string}
      required: [lower, upper, confidence, baseline, n_subjects, kappa, kappa_baseline, difference, margin, no_worse, more_subjects,
        message]
    AgainstPanel:
      type: object
      properties:
        reference: {type: string, description: 'The panel''s `majority`, or its `mean` on an ordered scale.'}
        n_subjects: {type: integer, description: Subjects with the candidate and a person.}
        n_tied:
          type: [integer, 'null']
          description: Those whose vote was tied, and is shared among the tied levels.
        accuracy:
          type: [number, 'null']
          description: The share of exact matches.
        accuracy_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        macro_f1:
          type: [number, 'null']
          description: The mean F1 over the levels that either side gave.
        spearman:
          type: [number, 'null']
        kendall:
          type: [number, 'null']
          description: Tau-b.
        mae:
          type: [number, 'null']
          description: 'Mean absolute error: in the scale''s units, or in steps on an ordinal scale.'
        offset:
          type: [number, 'null']
          description: The candidate's mean less the panel's, in the same units.
        by_level:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/LevelErrors'}
          - {type: 'null'}
          description: Against the majority, in the order of `levels`.
        table:
          anyOf:
          - type: array
            items:
              type: array
              items: {type: integer}
          - {type: 'null'}
          description: The checked subjects, with the majority's level in rows.
        confusions:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/LevelsConfused'}
          - {type: 'null'}
          description: The commonest mistakes, the most frequent first.
      required: [reference, n_subjects]
    AltTest:
      type: object
      properties:
        winning_rate: {type: number, description: 'The share of the people whom the candidate can replace, given `epsilon`.'}
        advantage: {type: number, description: How often the candidate is at least as near the rest as the person left out.}
        epsilon: {type: number, description: The allowance for a candidate that costs less.}
        passes: {type: boolean, description: Whether `winning_rate` is 0.5 or more.}
        n_people: {type: integer, description: People who share 30 or more subjects with the candidate and another person.}
      required: [winning_rate, advantage, epsilon, passes, n_people]
    Assumptions:
      type: object
      properties:
        kappa:
          type: [number, 'null']
          description: The coefficient that is expected, which for scores is the ICC.
        prevalence:
          anyOf:
          - type: array
            items: {type: number}
          - {type: 'null'}
          description: null for an ICC.
        n_raters: {type: integer}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null for an ICC.
        offsets_share:
          type: [number, 'null']
          description: 'For an ICC: the share of the error that is the raters'' steady offsets.'
        raters_are:
          type: [string, 'null']
          description: 'For an ICC: whom the interval is to hold for.'
        confidence:
          type: [number, 'null']
        half_width:
          type: [number, 'null']
        null_kappa:
          type: [number, 'null']
        power:
          type: [number, 'null']
        reliability:
          type: [number, 'null']
        model: {type: string}
      required: [kappa, prevalence, n_raters, weights, confidence, model]
    Batch:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        results:
          type: array
          items: {$ref: '#/components/schemas/BatchResult'}
          description: In the order of the requests.
        advice:
          type: array
          items: {$ref: '#/components/schemas/Advice'}
          description: What to fix first, the most urgent first.
        candidates:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/CandidateByCriteria'}
          - {type: 'null'}
          description: Each candidate on each request that judged any.
      required: [headlines, warnings, results, advice]
    BatchItem:
      oneOf:
      - {$ref: '#/components/schemas/StudyRequestInBatch'}
      - {$ref: '#/components/schemas/IccRequestInBatch'}
      - {$ref: '#/components/schemas/ReportRequestInBatch'}
      - {$ref: '#/components/schemas/PairwiseRequestInBatch'}
      - {$ref: '#/components/schemas/RatersRequestInBatch'}
      - {$ref: '#/components/schemas/DisputedRequestInBatch'}
      - {$ref: '#/components/schemas/SubjectsRequestInBatch'}
      - {$ref: '#/components/schemas/CompareRequestInBatch'}
      - {$ref: '#/components/schemas/RetestRequestInBatch'}
      - {$ref: '#/components/schemas/JudgesRequestInBatch'}
      - {$ref: '#/components/schemas/PreferencesRequestInBatch'}
      - {$ref: '#/components/schemas/ConsensusRequestInBatch'}
      - {$ref: '#/components/schemas/RegionsRequestInBatch'}
      - {$ref: '#/components/schemas/SampleSizeRequestInBatch'}
    BatchResult:
      oneOf:
      - {$ref: '#/components/schemas/EstimateInBatch'}
      - {$ref: '#/components/schemas/IccAnswerInBatch'}
      - {$ref: '#/components/schemas/ReportInBatch'}
      - {$ref: '#/components/schemas/PairwiseInBatch'}
      - {$ref: '#/components/schemas/RatersInBatch'}
      - {$ref: '#/components/schemas/DisputedInBatch'}
      - {$ref: '#/components/schemas/SubjectsInBatch'}
      - {$ref: '#/components/schemas/ComparisonInBatch'}
      - {$ref: '#/components/schemas/RetestInBatch'}
      - {$ref: '#/components/schemas/JudgesInBatch'}
      - {$ref: '#/components/schemas/PreferencesInBatch'}
      - {$ref: '#/components/schemas/ConsensusInBatch'}
      - {$ref: '#/components/schemas/RegionsInBatch'}
      - {$ref: '#/components/schemas/SampleSizeInBatch'}
      - {$ref: '#/components/schemas/ProblemDocumentInBatch'}
    Benchmark:
      type: object
      properties:
        name: {type: string}
        band: {type: string}
        probabilities:
          anyOf:
          - type: object
            additionalProperties: {type: number}
          - {type: 'null'}
          description: By band.
        note: {type: string}
      required: [name, band, probabilities, note]
    BlandAltman:
      type: object
      properties:
        bias:
          type: [number, 'null']
          description: The mean difference; as a ratio, the geometric mean of the first score over the second.
        bias_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        lower_limit:
          type: [number, 'null']
          description: bias - 1.96 SD; as a ratio, that of the logs, turned back.
        lower_limit_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        upper_limit:
          type: [number, 'null']
          description: bias + 1.96 SD; as a ratio, that of the logs, turned back.
        upper_limit_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        raters:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: A difference is the first one's score less the second's.
        n_pairs: {type: integer}
        points:
          type: array
          items:
            type: array
            items: {type: number}
          description: '[mean, difference, count] for each distinct pair of scores. Past 1,000: the extremes, and an even
            sample.'
      required: [bias, bias_ci, lower_limit, lower_limit_ci, upper_limit, upper_limit_ci, raters, n_pairs, points]
    BootstrapInterval:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        confidence: {type: number}
        method: {type: string, description: 'As asked for; but on continuous scores the default is `jackknife`, with no resamples.'}
        resamples: {type: integer}
        seed: {type: integer}
        linearised: {type: boolean, description: 'Each resample is a linear approximation; if false, kappa was computed afresh.'}
        groups:
          type: [integer, 'null']
          description: 'Where subjects of like influence were resampled in groups: how many.'
        undefined_resamples:
          type: [integer, 'null']
          description: Resamples that had no kappa and were left out.
      required: [lower, upper, confidence, method, resamples, seed, linearised]
    Boundary:
      type: object
      properties:
        mean:
          type: [number, 'null']
          description: From a point of either outline to the nearest point of the other.
        mean_ci: {$ref: '#/components/schemas/ConfidenceInterval'}
        hausdorff_95:
          type: [number, 'null']
          description: The greater of the two outlines' 95th percentiles of that distance.
        hausdorff_95_ci: {$ref: '#/components/schemas/ConfidenceInterval'}
        n_measured: {type: integer, description: 'Comparisons. Past 10,000, or 1,000 of boxes alone, they are a random sample.'}
      required: [mean, mean_ci, hausdorff_95, hausdorff_95_ci, n_measured]
    Candidate:
      type: object
      properties:
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        rank:
          type: [integer, 'null']
          description: By `difference`; 1 is the best.
        n_subjects: {type: integer, description: 'Subjects with the candidate and two or more people; or one, if none has
            two.'}
        coverage:
          type: [number, 'null']
          description: The share of the people's subjects that it rated.
        kappa_candidate:
          type: [number, 'null']
          description: The candidate against the panel's people.
        kappa_candidate_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        exact_agreement:
          type: [number, 'null']
          description: How often it gives the very same as a person; null on continuous scores.
        kappa_others:
          type: [number, 'null']
          description: Those people among themselves, on the same subjects.
        difference:
          type: [number, 'null']
          description: The first less the second.
        se:
          type: [number, 'null']
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval of `difference`.
        verdict:
          anyOf:
          - {$ref: '#/components/schemas/CandidateVerdict'}
          - {type: 'null'}
          description: By the interval.
        margin:
          type: [number, 'null']
          description: The one that applies to it, from the people's kappa on its subjects.
        can_stand_in:
          type: [boolean, 'null']
          description: null where the data do not settle it. `message` has the reason.
        more_subjects:
          type: [integer, 'null']
          description: About how many more would settle `can_stand_in`, if any would.
        message:
          type: [string, 'null']
        alt_test:
          anyOf:
          - {$ref: '#/components/schemas/AltTest'}
          - {type: 'null'}
          description: null where `why_no_alt_test` gives the reason.
        why_no_alt_test:
          type: [string, 'null']
        against_panel:
          anyOf:
          - {$ref: '#/components/schemas/AgainstPanel'}
          - {type: 'null'}
        leans:
          type: array
          items: {$ref: '#/components/schemas/Lean'}
          description: An offset first, then the levels by the size of the gap.
        against_baseline:
          anyOf:
          - {$ref: '#/components/schemas/AgainstBaseline'}
          - {type: 'null'}
          description: With `baseline`, for every other candidate.
        self_agreement:
          anyOf:
          - {$ref: '#/components/schemas/SelfAgreement'}
          - {type: 'null'}
          description: Where it rated subjects in several rounds.
        corrected:
          anyOf:
          - {$ref: '#/components/schemas/Corrected'}
          - {type: 'null'}
          description: Where it also rated subjects that no person did.
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/CandidateInGroup'}
          - {type: 'null'}
          description: 'With `groups`: those in which it meets a person.'
      required: [rater, rank, n_subjects, kappa_candidate, kappa_candidate_ci, exact_agreement, kappa_others, difference,
        se, test, bootstrap_ci, verdict, margin, can_stand_in, more_subjects, message, alt_test, against_panel, leans]
    CandidateByCriteria:
      type: object
      properties:
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        n_can_stand_in: {type: integer, description: The criteria on which it can stand in.}
        criteria:
          type: array
          items: {$ref: '#/components/schemas/OnCriterion'}
          description: Those that were answered, in the order of `results`.
      required: [rater, n_can_stand_in, criteria]
    CandidateInGroup:
      type: object
      properties:
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        rank:
          type: [integer, 'null']
          description: By `difference`; 1 is the best.
        n_subjects: {type: integer, description: 'Subjects with the candidate and two or more people; or one, if none has
            two.'}
        coverage:
          type: [number, 'null']
          description: The share of the people's subjects that it rated.
        kappa_candidate:
          type: [number, 'null']
          description: The candidate against the panel's people.
        kappa_candidate_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        exact_agreement:
          type: [number, 'null']
          description: How often it gives the very same as a person; null on continuous scores.
        kappa_others:
          type: [number, 'null']
          description: Those people among themselves, on the same subjects.
        difference:
          type: [number, 'null']
          description: The first less the second.
        se:
          type: [number, 'null']
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval of `difference`.
        verdict:
          anyOf:
          - {$ref: '#/components/schemas/CandidateVerdict'}
          - {type: 'null'}
          description: By the interval.
        margin:
          type: [number, 'null']
          description: The one that applies to it, from the people's kappa on its subjects.
        can_stand_in:
          type: [boolean, 'null']
          description: null where the data do not settle it. `message` has the reason.
        more_subjects:
          type: [integer, 'null']
          description: About how many more would settle `can_stand_in`, if any would.
        message:
          type: [string, 'null']
        alt_test:
          anyOf:
          - {$ref: '#/components/schemas/AltTest'}
          - {type: 'null'}
          description: null where `why_no_alt_test` gives the reason.
        why_no_alt_test:
          type: [string, 'null']
        against_panel:
          anyOf:
          - {$ref: '#/components/schemas/AgainstPanel'}
          - {type: 'null'}
        leans:
          type: array
          items: {$ref: '#/components/schemas/Lean'}
          description: An offset first, then the levels by the size of the gap.
        against_baseline:
          anyOf:
          - {$ref: '#/components/schemas/AgainstBaseline'}
          - {type: 'null'}
          description: With `baseline`, for every other candidate.
        self_agreement:
          anyOf:
          - {$ref: '#/components/schemas/SelfAgreement'}
          - {type: 'null'}
          description: Where it rated subjects in several rounds.
        corrected:
          anyOf:
          - {$ref: '#/components/schemas/Corrected'}
          - {type: 'null'}
          description: Where it also rated subjects that no person did.
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        start:
          type: [string, 'null']
          description: 'Where each group is a day, week or month: its first day, as 2026-03-09.'
      required: [rater, rank, n_subjects, kappa_candidate, kappa_candidate_ci, exact_agreement, kappa_others, difference,
        se, test, bootstrap_ci, verdict, margin, can_stand_in, more_subjects, message, alt_test, against_panel, leans, group]
    ChiSquareTest:
      type: object
      properties:
        statistic:
          type: [number, 'null']
        df: {type: integer}
        p_value:
          type: [number, 'null']
        exact_p_value:
          type: [number, 'null']
          description: 'McNemar only: from the binomial distribution.'
      required: [statistic, df, p_value]
    Choice:
      type: object
      properties:
        label: {type: string, description: For a person.}
        options: {description: 'Replace these keys in your own options, and send the file again.', $ref: '#/components/schemas/Options'}
        n_subjects:
          type: [integer, 'null']
          description: The subjects in the file under this reading, rated or not.
        n_raters:
          type: [integer, 'null']
          description: The raters under this reading; absent where it does not say who rated.
      required: [label, options]
    Coefficient:
      type: object
      properties:
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        kappa:
          type: [number, 'null']
          description: (p_o - p_e) / (1 - p_e); null where that is 0/0.
        se_unrestricted:
          type: [number, 'null']
          description: For the Wald interval and for comparisons.
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval to report.
        p_o:
          type: [number, 'null']
          description: Observed agreement.
        p_o_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
          description: For these raters; null on continuous scores.
        exact_agreement:
          type: [number, 'null']
          description: How often two ratings of a subject are the very same, whatever the weights; null on continuous scores.
        p_e:
          type: [number, 'null']
          description: Agreement expected by chance.
        estimator: {type: string}
        se_null:
          type: [number, 'null']
          description: The spread under chance alone; for the test only. null where chance is sampled.
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
          description: null when its SE is 0.
        wald_ci:
          anyOf:
          - {$ref: '#/components/schemas/WaldInterval'}
          - {type: 'null'}
          description: null when its SE is 0.
        benchmark:
          anyOf:
          - {$ref: '#/components/schemas/Benchmark'}
          - {type: 'null'}
          description: null unless it was asked for and there is a kappa.
        n_clusters:
          type: [integer, 'null']
        sampling_error:
          type: [number, 'null']
          description: 'Where chance is sampled, as for many texts: at most this SE from that.'
      required: [warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, kappa, se_unrestricted, bootstrap_ci,
        p_o, p_o_ci, exact_agreement, p_e, estimator, se_null, test, wald_ci, benchmark]
    Column:
      type: object
      properties:
        name: {type: string, description: What `columns` calls it.}
        role: {type: string, description: 'The key of `columns` that holds it, such as `subject`, `raters`, `label` or `ignore`;
            or `gold` or `candidate`, for a rater''s column that those options name.'}
        cells:
          type: array
          items: {type: string}
          description: Its first cells as text, cut to 200 characters; one for each of `rows`.
      required: [name, role, cells]
    CompareRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [compare, /v1/compare]
        body: {$ref: '#/components/schemas/CompareRequest'}
      required: [endpoint, body]
    Comparison:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        difference:
          type: [number, 'null']
          description: The first less the second.
        se:
          type: [number, 'null']
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        estimator: {type: string}
        paired: {type: boolean}
        a:
          anyOf:
          - {$ref: '#/components/schemas/NestedEstimate'}
          - {$ref: '#/components/schemas/NestedIccAnswer'}
        b:
          anyOf:
          - {$ref: '#/components/schemas/NestedEstimate'}
          - {$ref: '#/components/schemas/NestedIccAnswer'}
        method_a: {$ref: '#/components/schemas/MethodUsed', description: 'Both sides have one coefficient, but each has its
            own panel.'}
        method_b: {$ref: '#/components/schemas/MethodUsed'}
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/ComparisonInGroup'}
          - {type: 'null'}
          description: 'With `groups`: those in which both sides have a figure.'
      required: [headlines, warnings, difference, se, test, bootstrap_ci, estimator, paired, a, b, method_a, method_b]
    ComparisonInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [compare]
        body: {$ref: '#/components/schemas/Comparison'}
      required: [id, status, endpoint, body]
    ComparisonInGroup:
      type: object
      properties:
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        start:
          type: [string, 'null']
          description: 'Where each group is a day, week or month: its first day, as 2026-03-09.'
        difference:
          type: [number, 'null']
        se:
          type: [number, 'null']
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        kappa_a:
          type: [number, 'null']
        kappa_b:
          type: [number, 'null']
        n_subjects_a: {type: integer}
        n_subjects_b: {type: integer}
      required: [group, difference, se, test, bootstrap_ci, kappa_a, kappa_b, n_subjects_a, n_subjects_b]
    ConfidenceInterval:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        confidence: {type: number}
      required: [lower, upper, confidence]
    Confusion:
      type: object
      properties:
        levels:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
            - type: array
              items:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
        count:
          type: [number, 'null']
          description: Pairs of ratings of one subject that were split this way.
      required: [levels, count]
    Consensus:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        method: {type: string, description: '`dawid-skene`, `majority`, `median` or `adjusted-median`.'}
        rationale: {type: string, description: Why this method.}
        scale: {type: string}
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores.
        n_subjects: {type: integer, description: Subjects with a rating.}
        n_raters: {type: integer, description: 'Without the gold standard; where raters are unknown, the most ratings of a
            subject.'}
        n_ratings: {type: integer}
        gold:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
        advice:
          type: array
          items: {$ref: '#/components/schemas/Advice'}
          description: What to fix first, the most urgent first.
        subjects:
          type: array
          items: {$ref: '#/components/schemas/FinalLabel'}
          description: In the order sent.
        raters:
          type: array
          items: {$ref: '#/components/schemas/RaterAccuracy'}
          description: Empty where raters are unknown.
      required: [headlines, warnings, method, rationale, scale, levels, n_subjects, n_raters, n_ratings, gold, advice, subjects,
        raters]
    ConsensusInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [consensus]
        body: {$ref: '#/components/schemas/Consensus'}
      required: [id, status, endpoint, body]
    ConsensusRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [consensus, /v1/consensus]
        body: {$ref: '#/components/schemas/ConsensusRequest'}
      required: [endpoint, body]
    Corrected:
      type: object
      properties:
        n_subjects: {type: integer, description: All that the candidate rated.}
        n_checked: {type: integer, description: Those of them that a person rated.}
        by_level:
          type: array
          items: {$ref: '#/components/schemas/CorrectedShare'}
          description: In the order of `levels`; empty on continuous scores.
        mean:
          anyOf:
          - {$ref: '#/components/schemas/CorrectedMean'}
          - {type: 'null'}
          description: On an ordered scale.
        message: {type: string}
      required: [n_subjects, n_checked, by_level, message]
    CorrectedMean:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        confidence: {type: number}
        raw: {type: number, description: 'The candidate''s own figure, on all its subjects.'}
        more_labels:
          type: [integer, 'null']
          description: About how many more checked subjects would halve the interval, if any would.
        value:
          type: [number, 'null']
          description: In the levels' own numbers, or for words in their places from 1. Null as for `share`.
      required: [lower, upper, confidence, raw, more_labels, value]
    CorrectedShare:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        confidence: {type: number}
        raw: {type: number, description: 'The candidate''s own figure, on all its subjects.'}
        more_labels:
          type: [integer, 'null']
          description: About how many more checked subjects would halve the interval, if any would.
        level:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
        share:
          type: [number, 'null']
          description: What people would give; null where the checks allow only the limits.
      required: [lower, upper, confidence, raw, more_labels, level, share]
    DepthFigures:
      type: object
      properties:
        depth: {type: integer, description: The top of the tree is 1.}
        n_levels: {type: integer, description: How many levels are left once each is cut to this depth.}
        p_o:
          type: [number, 'null']
          description: Observed agreement.
        kappa:
          type: [number, 'null']
          description: (p_o - p_e) / (1 - p_e); null where that is 0/0.
        se_unrestricted:
          type: [number, 'null']
          description: For the Wald interval and for comparisons.
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval to report.
      required: [depth, n_levels, p_o, kappa, se_unrestricted, bootstrap_ci]
    Diagnostics:
      type: object
      properties:
        pabak:
          type: [number, 'null']
          description: (k p_o - 1) / (k - 1), without weights.
        prevalence_index:
          type: [number, 'null']
          description: 'Two levels: the first one''s share less the second''s.'
        bias_index:
          type: [number, 'null']
          description: '2 x 2: (b - c) / n.'
        kappa_max:
          type: [number, 'null']
          description: 'Unweighted Cohen: the most that these margins allow.'
        se_cohen_1960:
          type: [number, 'null']
          description: The textbook approximation.
        ci_cohen_1960:
          anyOf:
          - {$ref: '#/components/schemas/Limits'}
          - {type: 'null'}
        expected_counts:
          anyOf:
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: Row total x column total / n.
        mcnemar:
          anyOf:
          - {$ref: '#/components/schemas/ChiSquareTest'}
          - {type: 'null'}
          description: '2 x 2: do the raters'' rates differ?'
        bowker:
          anyOf:
          - {$ref: '#/components/schemas/ChiSquareTest'}
          - {type: 'null'}
          description: Is the table symmetric?
        stuart_maxwell:
          anyOf:
          - {$ref: '#/components/schemas/ChiSquareTest'}
          - {type: 'null'}
          description: Do the raters' margins differ?
        rater_shares:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/RaterShares'}
          - {type: 'null'}
          description: Up to 400,000 raters x levels.
        disagreements_by_distance:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/Steps'}
          - {type: 'null'}
          description: On an ordered scale.
    Dice:
      type: object
      properties:
        value:
          type: [number, 'null']
          description: Twice the area that both covered over the sum of their areas; large regions weigh more.
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        confidence: {type: number}
        mean:
          type: [number, 'null']
          description: The mean of the comparisons' own Dice, which is 0 where only one rater marked anything.
        mean_ci: {$ref: '#/components/schemas/ConfidenceInterval'}
        n_both_marked: {type: integer}
        n_one_empty: {type: integer}
        n_both_empty: {type: integer, description: 'Comparisons that agree on absence. They have no Dice, and are in neither
            figure.'}
      required: [value, lower, upper, confidence, mean, mean_ci, n_both_marked, n_one_empty, n_both_empty]
    Disputed:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        n_disputed: {type: integer, description: Subjects with any disagreement.}
        subjects:
          type: array
          items: {$ref: '#/components/schemas/DisputedSubject'}
          description: Worst first. Empty for a `table`, which has no subjects.
        n_confusions: {type: integer, description: Pairs of levels that were ever confused.}
        confusions:
          type: array
          items: {$ref: '#/components/schemas/Confusion'}
          description: Most frequent first.
        method:
          anyOf:
          - {$ref: '#/components/schemas/MethodUsed'}
          - {type: 'null'}
          description: In a report, see its own `method`.
        overall:
          anyOf:
          - {$ref: '#/components/schemas/Coefficient'}
          - {$ref: '#/components/schemas/NestedIccAnswer'}
          - {type: 'null'}
          description: The study's coefficient; in a report, see `primary`.
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/DisputedInGroup'}
          - {type: 'null'}
          description: 'With `groups`: those with a subject that was rated twice.'
      required: [headlines, warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, n_disputed, subjects,
        n_confusions, confusions]
    DisputedInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [disputed]
        body: {$ref: '#/components/schemas/Disputed'}
      required: [id, status, endpoint, body]
    DisputedInGroup:
      type: object
      properties:
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        start:
          type: [string, 'null']
          description: 'Where each group is a day, week or month: its first day, as 2026-03-09.'
        n_subjects: {type: integer}
        n_disputed: {type: integer}
        confusions:
          type: array
          items: {$ref: '#/components/schemas/Confusion'}
      required: [group, n_subjects, n_disputed, confusions]
    DisputedRegions:
      type: object
      properties:
        subject:
          anyOf:
          - {type: string}
          - {type: integer}
        f1:
          type: [number, 'null']
          description: Labelled, within this subject.
        n_raters: {type: integer}
        n_regions: {type: integer}
        n_unmatched: {type: number, description: 'Of one rater against another, on average. The list is sorted by it.'}
        window:
          type: array
          items: {type: number}
          description: 'What is shown: [start, end] or [x1, y1, x2, y2]. Of a long subject, its most disputed stretch.'
        is_excerpt: {type: boolean, description: 'Whether the subject goes on outside the window, or has more regions than
            are listed.'}
        text:
          type: [string, 'null']
          description: The text of the window, where it is known.
        marks:
          type: array
          items: {$ref: '#/components/schemas/RaterRegions'}
          description: 'Of up to 12 raters: the regions in the window and the unmatched ones outside it, 100 at most.'
      required: [subject, f1, n_raters, n_regions, n_unmatched, window, is_excerpt, marks]
    DisputedRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [disputed, /v1/disputed]
        body: {$ref: '#/components/schemas/DisputedRequest'}
      required: [endpoint, body]
    DisputedSubject:
      type: object
      properties:
        subject:
          anyOf:
          - {type: string}
          - {type: integer}
        round:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
          description: 'With rounds: the one in which it was most disputed.'
        group:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
        cluster:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
        agreement:
          type: [number, 'null']
          description: Mean agreement over the pairs of the panel's ratings, under the study's weights.
        votes:
          type: array
          items: {$ref: '#/components/schemas/Votes'}
          description: Those of the panel and of any tie-breaker. Most votes first.
        majority:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: The level with more than half of the votes, if there is one.
        plurality:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: The level with the most votes; null on a tie.
        median:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: On an ordered scale. Between two levels it is the one nearest the middle.
        frequency: {type: integer, description: How many subjects the row stands for.}
      required: [subject, agreement, votes, majority, plurality, median, frequency]
    ErrorAsRatio:
      type: object
      properties:
        sem:
          type: [number, 'null']
          description: The standard error of measurement, for absolute agreement.
        sem_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        smallest_detectable_change:
          type: [number, 'null']
          description: 1.96 x sqrt(2) x `sem`; as a ratio, `sem` to that power.
        smallest_detectable_change_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        bland_altman:
          anyOf:
          - {$ref: '#/components/schemas/LimitsOfAgreement'}
          - {type: 'null'}
          description: 'For two raters: the first score over the second.'
      required: [sem, sem_ci, smallest_detectable_change, smallest_detectable_change_ci]
    ErrorCode:
      type: string
      enum: [ambiguous, busy, cancelled, duplicate_level, duplicate_rating, internal, invalid, invalid_file, invalid_json,
        invalid_region, invalid_weights, limit, method_not_allowed, no_overlap, no_ratings, no_rounds, not_found, rater_count,
        required, timeout, unauthorized, unknown_field, unknown_label, wrong_shape]
      description: A later version may add to these.
    ErrorInRange:
      type: object
      properties:
        sem:
          type: [number, 'null']
          description: The standard error of measurement, for absolute agreement.
        sem_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        smallest_detectable_change:
          type: [number, 'null']
          description: 1.96 x sqrt(2) x `sem`; as a ratio, `sem` to that power.
        smallest_detectable_change_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        lowest: {type: number}
        highest: {type: number}
        n_subjects: {type: integer}
      required: [sem, sem_ci, smallest_detectable_change, smallest_detectable_change_ci, lowest, highest, n_subjects]
    Estimate:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        kappa:
          type: [number, 'null']
          description: (p_o - p_e) / (1 - p_e); null where that is 0/0.
        se_unrestricted:
          type: [number, 'null']
          description: For the Wald interval and for comparisons.
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval to report.
        p_o:
          type: [number, 'null']
          description: Observed agreement.
        p_o_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
          description: For these raters; null on continuous scores.
        exact_agreement:
          type: [number, 'null']
          description: How often two ratings of a subject are the very same, whatever the weights; null on continuous scores.
        p_e:
          type: [number, 'null']
          description: Agreement expected by chance.
        estimator: {type: string}
        se_null:
          type: [number, 'null']
          description: The spread under chance alone; for the test only. null where chance is sampled.
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
          description: null when its SE is 0.
        wald_ci:
          anyOf:
          - {$ref: '#/components/schemas/WaldInterval'}
          - {type: 'null'}
          description: null when its SE is 0.
        benchmark:
          anyOf:
          - {$ref: '#/components/schemas/Benchmark'}
          - {type: 'null'}
          description: null unless it was asked for and there is a kappa.
        n_clusters:
          type: [integer, 'null']
        sampling_error:
          type: [number, 'null']
          description: 'Where chance is sampled, as for many texts: at most this SE from that.'
        by_level:
          type: array
          items: {$ref: '#/components/schemas/LevelFigures'}
          description: Each level against the rest, unweighted.
        by_level_estimator: {type: string, description: The same as `estimator`.}
        table:
          anyOf:
          - type: array
            items:
              type: array
              items: {type: integer}
          - {type: 'null'}
          description: For two known raters and up to 200 levels; the first rater is in rows.
        diagnostics: {$ref: '#/components/schemas/Diagnostics'}
        by_depth:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/DepthFigures'}
          - {type: 'null'}
          description: 'With `parents`: unweighted, with labels cut to each depth.'
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/Group'}
          - {type: 'null'}
          description: 'With `groups`: each one''s figure, in their natural order.'
        within_groups:
          anyOf:
          - {$ref: '#/components/schemas/WithinGroups'}
          - {type: 'null'}
          description: With chance taken within each group.
        homogeneity:
          anyOf:
          - {$ref: '#/components/schemas/Homogeneity'}
          - {type: 'null'}
          description: Do the groups differ?
      required: [headlines, warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, kappa, se_unrestricted,
        bootstrap_ci, p_o, p_o_ci, exact_agreement, p_e, estimator, se_null, test, wald_ci, benchmark, by_level, by_level_estimator,
        table, diagnostics]
    EstimateInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint: {$ref: '#/components/schemas/Estimator'}
        body: {$ref: '#/components/schemas/Estimate'}
      required: [id, status, endpoint, body]
    F1:
      type: object
      properties:
        f1:
          type: [number, 'null']
          description: The share of one rater's regions that another matches; null where there are no regions.
        lower:
          type: [number, 'null']
          description: Of the interval over subjects; null with fewer than two that have regions.
        upper:
          type: [number, 'null']
        confidence: {type: number}
        chance:
          type: [number, 'null']
          description: The F1 with one rater's regions put elsewhere at random, as `chance_model` says.
      required: [f1, lower, upper, confidence, chance]
    Faults:
      type: object
      properties:
        missed:
          type: [number, 'null']
          description: The other rater has no region there.
        other_bounds:
          type: [number, 'null']
          description: The other rater has one there, with too low an IoU; or a point within two radii.
        other_label:
          type: [number, 'null']
          description: The other rater has a match for it only under another label.
      required: [missed, other_bounds, other_label]
    FinalLabel:
      type: object
      properties:
        subject:
          anyOf:
          - {type: string}
          - {type: integer}
        label:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          description: A level, a score, a text or a set of levels.
        support: {type: number, description: 'From 0 (doubtful) to 1 (safe). It ranks subjects for review, and is no probability.'}
        votes:
          type: array
          items: {$ref: '#/components/schemas/Vote'}
          description: Most votes first. The gold standard's label is not among them.
        is_gold: {type: boolean, description: The label is the gold standard's.}
        is_tied: {type: boolean, description: Another label did equally well.}
        frequency: {type: integer, description: 'How many subjects the row stands for, if more than one.'}
        group:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
        cluster:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
      required: [subject, label, support, votes]
    GoldF1:
      type: object
      properties:
        f1:
          type: [number, 'null']
          description: The share of one rater's regions that another matches; null where there are no regions.
        lower:
          type: [number, 'null']
          description: Of the interval over subjects; null with fewer than two that have regions.
        upper:
          type: [number, 'null']
        confidence: {type: number}
        chance:
          type: [number, 'null']
          description: The F1 with one rater's regions put elsewhere at random, as `chance_model` says.
        dice:
          anyOf:
          - {$ref: '#/components/schemas/Dice'}
          - {type: 'null'}
          description: For boxes, polygons and masks.
        boundary:
          anyOf:
          - {$ref: '#/components/schemas/Boundary'}
          - {type: 'null'}
          description: For boxes, polygons and masks.
        mean_distance:
          type: [number, 'null']
          description: 'For points that match, with the same label: how far apart they are.'
        mean_distance_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        n_subjects: {type: integer, description: Subjects that this rater and the gold rater both saw.}
        precision:
          type: [number, 'null']
          description: The share of this rater's regions that match a gold one and have its label.
        precision_ci: {$ref: '#/components/schemas/ConfidenceInterval'}
        recall:
          type: [number, 'null']
          description: The share of the gold regions that this rater matches, with their label.
        recall_ci: {$ref: '#/components/schemas/ConfidenceInterval'}
      required: [f1, lower, upper, confidence, chance, rater, n_subjects, precision, precision_ci, recall, recall_ci]
    Group:
      type: object
      properties:
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        start:
          type: [string, 'null']
          description: 'Where each group is a day, week or month: its first day, as 2026-03-09.'
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        exact_agreement:
          type: [number, 'null']
          description: How often two ratings of a subject are the very same, whatever the weights; null on continuous scores.
        p_o:
          type: [number, 'null']
          description: Observed agreement; null for the ICC.
        p_e:
          type: [number, 'null']
          description: Agreement expected by chance, from this group's own ratings; null for the ICC.
        kappa:
          type: [number, 'null']
        se_unrestricted:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval to report.
        reason:
          type: [string, 'null']
          description: Why this group cannot be judged, and is not in `homogeneity`.
      required: [group, n_subjects, p_o, p_e, kappa, se_unrestricted, bootstrap_ci]
    Habits:
      type: object
      properties:
        n_votes: {type: integer, description: A ranking is a vote on each of its pairs.}
        first_share:
          type: [number, 'null']
          description: How often the answer shown first wins, of the votes that are no tie.
        first_share_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        tie_share:
          type: [number, 'null']
        tie_share_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        swap_consistency:
          type: [number, 'null']
          description: 'Of the pairs judged in both orders: how often the verdict held.'
        swap_consistency_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        longer_share:
          type: [number, 'null']
          description: How often the longer answer wins, of such votes that are no tie.
        longer_share_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        longer_than_people:
          anyOf:
          - {$ref: '#/components/schemas/LengthGap'}
          - {type: 'null'}
      required: [n_votes, first_share, first_share_ci, tie_share, tie_share_ci]
    Headline:
      type: object
      properties:
        name: {type: string, description: For a person; its wording may change.}
        value:
          type: [number, 'null']
        lower:
          type: [number, 'null']
          description: Of the interval to report; null where there is none.
        upper:
          type: [number, 'null']
        confidence:
          type: [number, 'null']
        n_subjects: {type: integer}
      required: [name, value, lower, upper, confidence, n_subjects]
    Homogeneity:
      type: object
      properties:
        p_value:
          type: [number, 'null']
          description: Small where the groups' kappas differ; null if fewer than two can be judged.
        n_groups: {type: integer, description: The groups that were compared.}
        low_groups:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Those that stand out from the rest by a test of each, the lowest first.
      required: [p_value, n_groups]
    IccAnswer:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        estimator: {type: string}
        form: {type: string, description: 'The form to report: ICC2, or ICC1 where raters are unknown or have very few ratings
            each.'}
        kappa:
          type: [number, 'null']
          description: The value of `form`.
        se_unrestricted:
          type: [number, 'null']
          description: The jackknife SE of `form`.
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval of `form`, under the name that a kappa's has.
        raters_are: {type: string, description: 'Whom that interval holds for: `sampled` (others like them) or `fixed` (these
            only).'}
        fixed_raters_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
          description: ICC2's interval for these raters only.
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
        benchmark:
          anyOf:
          - {$ref: '#/components/schemas/Benchmark'}
          - {type: 'null'}
        confidence:
          type: [number, 'null']
        n_clusters:
          type: [integer, 'null']
        k:
          type: [number, 'null']
          description: The ratings averaged in ICC1k, ICC2k and ICC3k; with gaps, a mean.
        icc: {$ref: '#/components/schemas/IccForms'}
        measurement: {$ref: '#/components/schemas/Measurement'}
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/Group'}
          - {type: 'null'}
          description: 'With `groups`: each one''s figure, in their natural order.'
        within_groups:
          anyOf:
          - {$ref: '#/components/schemas/WithinGroups'}
          - {type: 'null'}
          description: With chance taken within each group.
        homogeneity:
          anyOf:
          - {$ref: '#/components/schemas/Homogeneity'}
          - {type: 'null'}
          description: Do the groups differ?
      required: [headlines, warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, estimator, form, kappa,
        se_unrestricted, bootstrap_ci, raters_are, test, confidence, k, icc, measurement]
    IccAnswerInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [icc]
        body: {$ref: '#/components/schemas/IccAnswer'}
      required: [id, status, endpoint, body]
    IccForm:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        value:
          type: [number, 'null']
        f:
          type: [number, 'null']
        df1:
          type: [number, 'null']
        df2:
          type: [number, 'null']
        p_value:
          type: [number, 'null']
          description: 'That the ICC is above 0: from F, or with clusters from the interval.'
        f_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
          description: The classic limits, for normal scores; null with clusters or rounds.
        model: {type: string}
      required: [lower, upper, value, f, df1, df2, p_value, f_ci, model]
    IccForms:
      type: object
      properties:
        ICC1:
          anyOf:
          - {$ref: '#/components/schemas/IccForm'}
          - {type: 'null'}
        ICC2:
          anyOf:
          - {$ref: '#/components/schemas/IccForm'}
          - {type: 'null'}
        ICC3:
          anyOf:
          - {$ref: '#/components/schemas/IccForm'}
          - {type: 'null'}
        ICC1k:
          anyOf:
          - {$ref: '#/components/schemas/IccForm'}
          - {type: 'null'}
        ICC2k:
          anyOf:
          - {$ref: '#/components/schemas/IccForm'}
          - {type: 'null'}
        ICC3k:
          anyOf:
          - {$ref: '#/components/schemas/IccForm'}
          - {type: 'null'}
      required: [ICC1, ICC2, ICC3, ICC1k, ICC2k, ICC3k]
    IccRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [icc, /v1/icc]
        body: {$ref: '#/components/schemas/IccRequest'}
      required: [endpoint, body]
    Inspection:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        format:
          type: [string, 'null']
          description: Of the likeliest reading; null where none was found.
        n_subjects: {type: integer, description: 'Subjects in the file, rated or not.'}
        raters:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        models:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Sources of predictions, which count as raters only when named.
        questions:
          type: array
          items: {$ref: '#/components/schemas/Question'}
        columns:
          type: array
          items: {$ref: '#/components/schemas/Column'}
          description: Of the first file, up to 200. Empty for an export that is not a sheet.
        rows:
          type: array
          items: {type: integer}
          description: The numbers in the file of the rows shown in `columns`.
        fields:
          type: array
          items: {type: string}
          description: What `columns.group` and `where` can name.
        field_values:
          type: object
          additionalProperties:
            type: array
            items: {type: string}
          description: The values of each of `fields` that has up to 200 short ones.
        choices:
          type: array
          items: {$ref: '#/components/schemas/Choice'}
          description: The questions to pick from, where an analysis would ask which is meant.
        problems:
          type: array
          items: {$ref: '#/components/schemas/ProblemEntry'}
          description: What stands in the way of an analysis. The reading is a guess until then.
      required: [headlines, warnings, format, n_subjects, raters, models, questions, columns, rows, fields, field_values,
        choices, problems]
    Judges:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        estimator: {type: string}
        panel:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: The people.
        left_out:
          type: array
          items: {$ref: '#/components/schemas/LeftOut'}
          description: Every other rater, and why.
        kappa:
          type: [number, 'null']
          description: The people among themselves, as in `report`; null if no two share a subject.
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The people's own band.
        margin: {type: number, description: 'How far below the people''s kappa a candidate may fall, and still stand in.'}
        candidates:
          type: array
          items: {$ref: '#/components/schemas/Candidate'}
          description: In the order asked.
      required: [headlines, warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, estimator, panel, left_out,
        kappa, bootstrap_ci, margin, candidates]
    JudgesInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [judges]
        body: {$ref: '#/components/schemas/Judges'}
      required: [id, status, endpoint, body]
    JudgesRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [judges, /v1/judges]
        body: {$ref: '#/components/schemas/JudgesRequest'}
      required: [endpoint, body]
    LabelConfusion:
      type: object
      properties:
        levels:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
        share:
          type: [number, 'null']
          description: Of the matched pairs with different labels.
      required: [levels, share]
    LabelCount:
      type: object
      properties:
        label:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          description: As it was typed, in its commonest spelling.
        count: {type: integer}
        spellings:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: Others that are read as this one, such as another letter case.
        typo_of:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - {type: 'null'}
          description: A far commoner label that this one is likely a slip for.
        looks_not_rated: {type: boolean, description: 'A word such as "n/a", which may belong in `missing`.'}
        first:
          anyOf:
          - {$ref: '#/components/schemas/Place'}
          - {type: 'null'}
          description: Where it first stands, so that a stray label can be found.
      required: [label, count]
    Lean:
      type: object
      properties:
        kind: {type: string, description: '`higher` or `lower` on an ordered scale; `overuses` or `underuses` a level.'}
        level:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - {type: 'null'}
          description: null for `higher` and `lower`.
        candidate: {type: number, description: 'The candidate''s mean rating, or its share of the level.'}
        panel: {type: number, description: The same for the panel.}
        message: {type: string}
      required: [kind, level, candidate, panel, message]
    LeftOut:
      type: object
      properties:
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        role: {$ref: '#/components/schemas/Role'}
      required: [rater, role]
    LengthGap:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        confidence: {type: number}
        difference: {type: number, description: '`longer_share` less that of the other people, on the same comparisons.'}
      required: [lower, upper, confidence, difference]
    LevelErrors:
      type: object
      properties:
        level:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
        sensitivity:
          type: [number, 'null']
        sensitivity_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        specificity:
          type: [number, 'null']
        specificity_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        precision:
          type: [number, 'null']
        precision_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        false_positives: {type: integer}
        false_negatives: {type: integer}
      required: [level, sensitivity, sensitivity_ci, specificity, specificity_ci, precision, precision_ci, false_positives,
        false_negatives]
    LevelF1:
      type: object
      properties:
        f1:
          type: [number, 'null']
          description: The share of one rater's regions that another matches; null where there are no regions.
        lower:
          type: [number, 'null']
          description: Of the interval over subjects; null with fewer than two that have regions.
        upper:
          type: [number, 'null']
        confidence: {type: number}
        chance:
          type: [number, 'null']
          description: The F1 with one rater's regions put elsewhere at random, as `chance_model` says.
        dice:
          anyOf:
          - {$ref: '#/components/schemas/Dice'}
          - {type: 'null'}
          description: For boxes, polygons and masks.
        boundary:
          anyOf:
          - {$ref: '#/components/schemas/Boundary'}
          - {type: 'null'}
          description: For boxes, polygons and masks.
        mean_distance:
          type: [number, 'null']
          description: 'For points that match, with the same label: how far apart they are.'
        mean_distance_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        level:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
        n_regions: {type: integer}
        disagreement: {$ref: '#/components/schemas/Faults'}
      required: [f1, lower, upper, confidence, chance, level, n_regions, disagreement]
    LevelFigures:
      type: object
      properties:
        kappa:
          type: [number, 'null']
          description: (p_o - p_e) / (1 - p_e); null where that is 0/0.
        se_unrestricted:
          type: [number, 'null']
          description: For the Wald interval and for comparisons.
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval to report.
        level:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
        prevalence:
          type: [number, 'null']
        specific_agreement:
          type: [number, 'null']
          description: The chance that a second rater also gives this level.
        specific_agreement_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
          description: For these raters.
      required: [kappa, se_unrestricted, bootstrap_ci, level, prevalence, specific_agreement, specific_agreement_ci]
    LevelsConfused:
      type: object
      properties:
        people:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
        candidate:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
        count: {type: integer, description: 'Subjects on which the people gave the one level, and the candidate the other.'}
      required: [people, candidate, count]
    Limits:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
      required: [lower, upper]
    LimitsOfAgreement:
      type: object
      properties:
        bias:
          type: [number, 'null']
          description: The mean difference; as a ratio, the geometric mean of the first score over the second.
        bias_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        lower_limit:
          type: [number, 'null']
          description: bias - 1.96 SD; as a ratio, that of the logs, turned back.
        lower_limit_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        upper_limit:
          type: [number, 'null']
          description: bias + 1.96 SD; as a ratio, that of the logs, turned back.
        upper_limit_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
      required: [bias, bias_ci, lower_limit, lower_limit_ci, upper_limit, upper_limit_ci]
    ListedPairs:
      type: object
      properties:
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        estimator: {type: string}
        raters:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        min_overlap: {type: integer}
        pairs:
          type: array
          items: {$ref: '#/components/schemas/Pair'}
          description: In rater order.
        summary: {$ref: '#/components/schemas/PairSummary'}
        n_not_listed: {type: integer, description: 'Pairs that are in `summary`, but were cut from the list.'}
      required: [warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, estimator, raters, min_overlap,
        pairs, summary]
    MarkedRegion:
      type: object
      properties:
        label:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
        start:
          type: [number, 'null']
        end:
          type: [number, 'null']
        quote:
          type: [string, 'null']
          description: The span's text, cut short if it is long.
        box:
          anyOf:
          - type: array
            items: {type: number}
          - {type: 'null'}
        polygons:
          anyOf:
          - type: array
            items:
              type: array
              items:
                type: array
                items: {type: number}
          - {type: 'null'}
          description: The outline of each part; of a mask, a sketch.
        point:
          anyOf:
          - type: array
            items: {type: number}
          - {type: 'null'}
        agreement: {type: number, description: The share of the other raters who match it with the same label.}
        fault:
          anyOf:
          - type: string
            enum: [missed, other_bounds, other_label]
          - {type: 'null'}
          description: How most of the rest differ; null if all agree.
      required: [label, agreement, fault]
    Measurement:
      type: object
      properties:
        sem:
          type: [number, 'null']
          description: The standard error of measurement, for absolute agreement.
        sem_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        smallest_detectable_change:
          type: [number, 'null']
          description: 1.96 x sqrt(2) x `sem`; as a ratio, `sem` to that power.
        smallest_detectable_change_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        error_is:
          type: string
          enum: [constant, proportional, uneven]
          description: How the error goes with the size of a score. If `proportional`, quote `ratio`; if `uneven`, `by_size`.
        ratio:
          anyOf:
          - {$ref: '#/components/schemas/ErrorAsRatio'}
          - {type: 'null'}
          description: Where error is proportional or `scale` is ratio, if scores are above 0.
        by_size:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/ErrorInRange'}
          - {type: 'null'}
          description: 'Where error is uneven: each third of the subjects.'
        variance: {$ref: '#/components/schemas/VarianceComponents'}
        bland_altman:
          anyOf:
          - {$ref: '#/components/schemas/BlandAltman'}
          - {type: 'null'}
          description: For two raters.
        ccc:
          type: [number, 'null']
          description: Lin's concordance correlation, for two raters.
        ccc_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
      required: [sem, sem_ci, smallest_detectable_change, smallest_detectable_change_ci, variance]
    MethodUsed:
      type: object
      properties:
        estimator: {type: string, description: 'Its endpoint gives the same figure for the ratings of `panel`, unless a reason
            says not.'}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null for alpha and the ICC.
        panel:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
          - {type: 'null'}
          description: The raters who count, up to 1,000; null where raters are unknown.
        left_out:
          type: array
          items: {$ref: '#/components/schemas/LeftOut'}
          description: The raters who do not count, up to 1,000, and why.
        is_crowd: {type: boolean, description: "The mean rater has fewer than \u221An of the n subjects. No figure depends\
            \ on it."}
        reasons:
          type: array
          items: {type: string}
          description: A sentence for each choice.
        coefficient:
          type: [string, 'null']
          description: 'In a report with a figure: its name and sources, as a paper gives them.'
        procedure:
          anyOf:
          - type: array
            items: {type: string}
          - {type: 'null'}
          description: 'With `coefficient`: the sentences on method that the paragraph of a batch draws on.'
      required: [estimator, weights, panel, left_out, is_crowd, reasons]
    NestedDisputed:
      type: object
      properties:
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        n_disputed: {type: integer, description: Subjects with any disagreement.}
        subjects:
          type: array
          items: {$ref: '#/components/schemas/DisputedSubject'}
          description: Worst first. Empty for a `table`, which has no subjects.
        n_confusions: {type: integer, description: Pairs of levels that were ever confused.}
        confusions:
          type: array
          items: {$ref: '#/components/schemas/Confusion'}
          description: Most frequent first.
        method:
          anyOf:
          - {$ref: '#/components/schemas/MethodUsed'}
          - {type: 'null'}
          description: In a report, see its own `method`.
        overall:
          anyOf:
          - {$ref: '#/components/schemas/Coefficient'}
          - {$ref: '#/components/schemas/NestedIccAnswer'}
          - {type: 'null'}
          description: The study's coefficient; in a report, see `primary`.
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/DisputedInGroup'}
          - {type: 'null'}
          description: 'With `groups`: those with a subject that was rated twice.'
      required: [warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, n_disputed, subjects, n_confusions,
        confusions]
    NestedEstimate:
      type: object
      properties:
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        kappa:
          type: [number, 'null']
          description: (p_o - p_e) / (1 - p_e); null where that is 0/0.
        se_unrestricted:
          type: [number, 'null']
          description: For the Wald interval and for comparisons.
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval to report.
        p_o:
          type: [number, 'null']
          description: Observed agreement.
        p_o_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
          description: For these raters; null on continuous scores.
        exact_agreement:
          type: [number, 'null']
          description: How often two ratings of a subject are the very same, whatever the weights; null on continuous scores.
        p_e:
          type: [number, 'null']
          description: Agreement expected by chance.
        estimator: {type: string}
        se_null:
          type: [number, 'null']
          description: The spread under chance alone; for the test only. null where chance is sampled.
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
          description: null when its SE is 0.
        wald_ci:
          anyOf:
          - {$ref: '#/components/schemas/WaldInterval'}
          - {type: 'null'}
          description: null when its SE is 0.
        benchmark:
          anyOf:
          - {$ref: '#/components/schemas/Benchmark'}
          - {type: 'null'}
          description: null unless it was asked for and there is a kappa.
        n_clusters:
          type: [integer, 'null']
        sampling_error:
          type: [number, 'null']
          description: 'Where chance is sampled, as for many texts: at most this SE from that.'
        by_level:
          type: array
          items: {$ref: '#/components/schemas/LevelFigures'}
          description: Each level against the rest, unweighted.
        by_level_estimator: {type: string, description: The same as `estimator`.}
        table:
          anyOf:
          - type: array
            items:
              type: array
              items: {type: integer}
          - {type: 'null'}
          description: For two known raters and up to 200 levels; the first rater is in rows.
        diagnostics: {$ref: '#/components/schemas/Diagnostics'}
        by_depth:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/DepthFigures'}
          - {type: 'null'}
          description: 'With `parents`: unweighted, with labels cut to each depth.'
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/Group'}
          - {type: 'null'}
          description: 'With `groups`: each one''s figure, in their natural order.'
        within_groups:
          anyOf:
          - {$ref: '#/components/schemas/WithinGroups'}
          - {type: 'null'}
          description: With chance taken within each group.
        homogeneity:
          anyOf:
          - {$ref: '#/components/schemas/Homogeneity'}
          - {type: 'null'}
          description: Do the groups differ?
      required: [warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, kappa, se_unrestricted, bootstrap_ci,
        p_o, p_o_ci, exact_agreement, p_e, estimator, se_null, test, wald_ci, benchmark, by_level, by_level_estimator, table,
        diagnostics]
    NestedIccAnswer:
      type: object
      properties:
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        estimator: {type: string}
        form: {type: string, description: 'The form to report: ICC2, or ICC1 where raters are unknown or have very few ratings
            each.'}
        kappa:
          type: [number, 'null']
          description: The value of `form`.
        se_unrestricted:
          type: [number, 'null']
          description: The jackknife SE of `form`.
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval of `form`, under the name that a kappa's has.
        raters_are: {type: string, description: 'Whom that interval holds for: `sampled` (others like them) or `fixed` (these
            only).'}
        fixed_raters_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
          description: ICC2's interval for these raters only.
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
        benchmark:
          anyOf:
          - {$ref: '#/components/schemas/Benchmark'}
          - {type: 'null'}
        confidence:
          type: [number, 'null']
        n_clusters:
          type: [integer, 'null']
        k:
          type: [number, 'null']
          description: The ratings averaged in ICC1k, ICC2k and ICC3k; with gaps, a mean.
        icc: {$ref: '#/components/schemas/IccForms'}
        measurement: {$ref: '#/components/schemas/Measurement'}
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/Group'}
          - {type: 'null'}
          description: 'With `groups`: each one''s figure, in their natural order.'
        within_groups:
          anyOf:
          - {$ref: '#/components/schemas/WithinGroups'}
          - {type: 'null'}
          description: With chance taken within each group.
        homogeneity:
          anyOf:
          - {$ref: '#/components/schemas/Homogeneity'}
          - {type: 'null'}
          description: Do the groups differ?
      required: [warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, estimator, form, kappa, se_unrestricted,
        bootstrap_ci, raters_are, test, confidence, k, icc, measurement]
    NestedJudges:
      type: object
      properties:
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        estimator: {type: string}
        panel:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: The people.
        left_out:
          type: array
          items: {$ref: '#/components/schemas/LeftOut'}
          description: Every other rater, and why.
        kappa:
          type: [number, 'null']
          description: The people among themselves, as in `report`; null if no two share a subject.
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The people's own band.
        margin: {type: number, description: 'How far below the people''s kappa a candidate may fall, and still stand in.'}
        candidates:
          type: array
          items: {$ref: '#/components/schemas/Candidate'}
          description: In the order asked.
      required: [warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, estimator, panel, left_out, kappa,
        bootstrap_ci, margin, candidates]
    NestedRaters:
      type: object
      properties:
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        estimator: {type: string}
        kappa:
          type: [number, 'null']
          description: The headline figure of `report`.
        overall:
          anyOf:
          - {$ref: '#/components/schemas/Coefficient'}
          - {$ref: '#/components/schemas/NestedIccAnswer'}
          - {type: 'null'}
          description: That figure with its interval; in a report, `primary`.
        gold:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
        raters:
          type: array
          items: {$ref: '#/components/schemas/Rater'}
          description: All but the gold standard. A report on many keeps those with the lowest kappas.
        n_not_listed: {type: integer, description: Raters whom a report cut from the list.}
        stand_in:
          anyOf:
          - {$ref: '#/components/schemas/StandIn'}
          - {type: 'null'}
        method:
          anyOf:
          - {$ref: '#/components/schemas/MethodUsed'}
          - {type: 'null'}
          description: In a report, see its own `method`.
      required: [warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, estimator, kappa, gold, raters,
        stand_in]
    NestedRetest:
      type: object
      properties:
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        rounds:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        raters:
          type: array
          items: {$ref: '#/components/schemas/Repeatability'}
        n_not_listed:
          type: [integer, 'null']
          description: In a report on many raters, those left out of `raters`.
        intra:
          anyOf:
          - {$ref: '#/components/schemas/RoundsAgreement'}
          - {type: 'null'}
          description: Raters against themselves, all together; but not gold or candidates.
        inter:
          anyOf:
          - {$ref: '#/components/schemas/RoundsAgreement'}
          - {type: 'null'}
          description: Between raters within rounds; null if they share too few.
        method:
          anyOf:
          - {$ref: '#/components/schemas/MethodUsed'}
          - {type: 'null'}
          description: That of `inter`, which is the headline of `report`.
        advice:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/Advice'}
          - {type: 'null'}
          description: What to fix first. In a report, see its own `advice`.
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/RetestInGroup'}
          - {type: 'null'}
          description: 'With groups: each one''s figures.'
      required: [warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, rounds, raters, intra, inter,
        method]
    Notice:
      type: object
      properties:
        code:
          type: string
          allOf:
          - {$ref: '#/components/schemas/WarningCode'}
          - {type: string}
          description: Stable; see docs/warnings.md.
        message: {type: string, description: For a person; its wording may change.}
      required: [code, message]
    Offset:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        confidence: {type: number}
        mean: {type: number, description: 'The rater less the others'' mean: in steps on an ordinal scale, else in the scale''s
            units.'}
        is_clear: {type: boolean, description: 'The rater is steadily higher or lower than the rest, beyond chance.'}
      required: [lower, upper, confidence, mean, is_clear]
    OnCriterion:
      type: object
      properties:
        criterion:
          anyOf:
          - {type: string}
          - {type: integer}
        kappa_candidate:
          type: [number, 'null']
        kappa_others:
          type: [number, 'null']
        difference:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval of `difference`.
        can_stand_in:
          type: [boolean, 'null']
        passes_alt_test:
          type: [boolean, 'null']
        against_baseline:
          anyOf:
          - {$ref: '#/components/schemas/AgainstBaseline'}
          - {type: 'null'}
      required: [criterion, kappa_candidate, kappa_others, difference, bootstrap_ci, can_stand_in, passes_alt_test]
    Overuse:
      type: object
      properties:
        level:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
        share:
          type: [number, 'null']
        others:
          type: [number, 'null']
          description: The level's share among the other ratings of the same subjects.
      required: [level, share, others]
    Pair:
      type: object
      properties:
        kappa:
          type: [number, 'null']
          description: (p_o - p_e) / (1 - p_e); null where that is 0/0.
        se_unrestricted:
          type: [number, 'null']
          description: For the Wald interval, and for tests against a value other than 0.
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval to report.
        p_o:
          type: [number, 'null']
          description: Observed agreement.
        p_e:
          type: [number, 'null']
          description: Agreement expected by chance.
        raters:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        n_subjects: {type: integer, description: Subjects that both rated.}
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
          description: With `null_kappa`.
        benchmark:
          anyOf:
          - {$ref: '#/components/schemas/Benchmark'}
          - {type: 'null'}
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/PairInGroup'}
          - {type: 'null'}
          description: 'With `groups`: those in which they share a subject.'
      required: [kappa, se_unrestricted, bootstrap_ci, p_o, p_e, raters, n_subjects]
    PairF1:
      type: object
      properties:
        f1:
          type: [number, 'null']
          description: The share of one rater's regions that another matches; null where there are no regions.
        lower:
          type: [number, 'null']
          description: Of the interval over subjects; null with fewer than two that have regions.
        upper:
          type: [number, 'null']
        confidence: {type: number}
        chance:
          type: [number, 'null']
          description: The F1 with one rater's regions put elsewhere at random, as `chance_model` says.
        raters:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        n_subjects: {type: integer, description: Subjects that both saw.}
      required: [f1, lower, upper, confidence, chance, raters, n_subjects]
    PairInGroup:
      type: object
      properties:
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        start:
          type: [string, 'null']
          description: 'Where each group is a day, week or month: its first day, as 2026-03-09.'
        kappa:
          type: [number, 'null']
        se_unrestricted:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        p_o:
          type: [number, 'null']
        p_e:
          type: [number, 'null']
        n_subjects: {type: integer}
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
          description: With `null_kappa`.
        benchmark:
          anyOf:
          - {$ref: '#/components/schemas/Benchmark'}
          - {type: 'null'}
      required: [group, kappa, se_unrestricted, bootstrap_ci, p_o, p_e, n_subjects]
    PairSummary:
      type: object
      properties:
        min:
          type: [number, 'null']
        median:
          type: [number, 'null']
        max:
          type: [number, 'null']
      required: [min, median, max]
    Pairwise:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        estimator: {type: string}
        raters:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        min_overlap: {type: integer}
        pairs:
          type: array
          items: {$ref: '#/components/schemas/Pair'}
          description: In rater order.
        summary: {$ref: '#/components/schemas/PairSummary'}
      required: [headlines, warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, estimator, raters,
        min_overlap, pairs, summary]
    PairwiseInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [pairwise]
        body: {$ref: '#/components/schemas/Pairwise'}
      required: [id, status, endpoint, body]
    PairwiseRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [pairwise, /v1/pairwise]
        body: {$ref: '#/components/schemas/PairwiseRequest'}
      required: [endpoint, body]
    Panel:
      type: object
      properties:
        raters:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Up to 100 of them.
        n_raters: {type: integer}
        n_subjects: {type: integer}
        kappa:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
      required: [raters, n_raters, n_subjects, kappa, bootstrap_ci]
    PanelSize:
      type: object
      properties:
        n_raters: {type: integer}
        reliability: {type: number, description: How well their vote or mean would agree with that of as many other raters.}
        of:
          type: string
          enum: [vote, mean]
          description: A vote's is an unweighted kappa; a mean's is an ICC or a quadratic kappa.
      required: [n_raters, reliability, of]
    Pilot:
      type: object
      properties:
        n_subjects: {type: integer}
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
          description: Of its coefficient, which is `assumptions.kappa`.
        n_subjects_at_lower:
          type: [integer, 'null']
          description: The subjects needed if the truth is the pilot's lower limit; null if no number would do.
      required: [n_subjects, bootstrap_ci, n_subjects_at_lower]
    Place:
      type: object
      properties:
        file:
          type: [string, 'null']
          description: Where there are several.
        row:
          type: [integer, 'null']
        column:
          type: [string, 'null']
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
          description: Absent where the rows do not say who rated.
    Preferences:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        estimator: {type: string}
        panel:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: The people.
        left_out:
          type: array
          items: {$ref: '#/components/schemas/LeftOut'}
          description: Every other rater, and why.
        kappa:
          type: [number, 'null']
          description: The people among themselves, as in `report`; null if no two share a subject.
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The people's own band.
        margin: {type: number, description: 'How far below the people''s kappa a candidate may fall, and still stand in.'}
        candidates:
          type: array
          items: {$ref: '#/components/schemas/VotingCandidate'}
          description: In the order asked.
        question:
          type: [string, 'null']
          description: In an answer made from a file that names it.
        n_comparisons: {type: integer, description: 'A comparison is a subject with two systems, in either order.'}
        n_clusters:
          type: [integer, 'null']
        p_o:
          type: [number, 'null']
          description: A tie against a win is half a disagreement, unless `weights` is `unweighted`.
        p_e:
          type: [number, 'null']
          description: What the people's ties and their leaning to one position would give by themselves.
        se_unrestricted:
          type: [number, 'null']
        without_ties: {$ref: '#/components/schemas/WithoutTies'}
        people: {$ref: '#/components/schemas/Habits', description: 'The people''s votes, taken together.'}
        raters:
          type: array
          items: {$ref: '#/components/schemas/Voter'}
          description: The people.
        systems:
          type: array
          items: {$ref: '#/components/schemas/System'}
          description: From all the people's votes, the strongest first.
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/PreferencesInGroup'}
          - {type: 'null'}
          description: With groups, in their natural order.
      required: [headlines, warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, estimator, panel, left_out,
        kappa, bootstrap_ci, margin, candidates, n_comparisons, p_o, p_e, se_unrestricted, without_ties, people, raters, systems]
    PreferencesInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [preferences]
        body: {$ref: '#/components/schemas/Preferences'}
      required: [id, status, endpoint, body]
    PreferencesInGroup:
      type: object
      properties:
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        start:
          type: [string, 'null']
          description: 'Where each group is a day, week or month: its first day, as 2026-03-09.'
        n_subjects: {type: integer}
        n_comparisons: {type: integer}
        p_o:
          type: [number, 'null']
        p_e:
          type: [number, 'null']
        kappa:
          type: [number, 'null']
        se_unrestricted:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        systems:
          type: array
          items: {$ref: '#/components/schemas/System'}
      required: [group, n_subjects, n_comparisons, p_o, p_e, kappa, se_unrestricted, bootstrap_ci, systems]
    PreferencesRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [preferences, /v1/preferences]
        body: {$ref: '#/components/schemas/PreferencesRequest'}
      required: [endpoint, body]
    ProblemDocument:
      type: object
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        errors:
          type: array
          items: {$ref: '#/components/schemas/ProblemEntry'}
          description: Up to 20.
      required: [type, title, status, detail, errors]
    ProblemDocumentInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status:
          type: integer
          enum: [400, 401, 413, 422, 503]
        body: {$ref: '#/components/schemas/ProblemDocument'}
      required: [id, status, body]
    ProblemEntry:
      type: object
      properties:
        pointer: {type: string, description: A JSON Pointer into the request.}
        code:
          type: string
          allOf:
          - {$ref: '#/components/schemas/ErrorCode'}
          - {type: string}
          description: Stable; see docs/warnings.md.
        message: {type: string}
        row:
          type: [integer, 'null']
          description: In an uploaded file, counted from 1.
        column:
          type: [string, 'null']
          description: In an uploaded file.
        excerpt:
          type: [string, 'null']
          description: The row, as it was read.
        choices:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/Choice'}
          - {type: 'null'}
          description: Ways to settle it, the likeliest first.
      required: [pointer, code, message]
    Question:
      type: object
      properties:
        name: {type: string}
        labels:
          type: array
          items: {$ref: '#/components/schemas/LabelCount'}
          description: The labels found. They may lack a level that nobody used, and have no order.
        n_labels: {type: integer, description: 'Distinct labels; `labels` lists up to 2,000, which of scores are the lowest
            and highest.'}
        multi_label: {type: boolean}
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: Where the file or a Label Studio config lists them.
        scale:
          type: [string, 'null']
          description: From a Label Studio config.
        off_scale:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
          description: The labels and levels whose names suggest that they have no place in an order.
        holds: {type: string, description: '`labels`, `numbers` (or not rated), `sets`, `text`, `regions` or `preferences`.'}
        of_points: {type: boolean, description: 'Whether the regions are points, which need a `radius`.'}
      required: [name, labels, n_labels, multi_label, levels, scale, off_scale, holds]
    QuestionMeasure:
      type: object
      properties:
        question: {type: string}
        measure: {type: string, description: How two answers were compared. For a person; its wording may change.}
        n_subjects: {type: integer, description: Subjects with a figure for it.}
      required: [question, measure, n_subjects]
    Rater:
      type: object
      properties:
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        role:
          anyOf:
          - {$ref: '#/components/schemas/Role'}
          - {type: 'null'}
          description: Why this rater is not on the panel.
        n_subjects: {type: integer, description: 'Subjects shared with the panel, or with the gold standard.'}
        p_o:
          type: [number, 'null']
        p_e:
          type: [number, 'null']
        kappa:
          type: [number, 'null']
          description: Cohen's kappa against the panel's other ratings of the same subjects, or against gold. Without gold
            it is null for a tie-breaker, whose subjects have no agreed answer.
        kappa_without:
          type: [number, 'null']
          description: The study's coefficient without this rater; null if fewer than two remain.
        overused:
          type: array
          items: {$ref: '#/components/schemas/Overuse'}
        offset:
          anyOf:
          - {$ref: '#/components/schemas/Offset'}
          - {type: 'null'}
          description: On an ordered scale, for all but a tie-breaker.
        se_unrestricted:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        accuracy:
          type: [number, 'null']
          description: 'With `gold`: the share of exact matches.'
        accuracy_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        table:
          anyOf:
          - type: array
            items:
              type: array
              items: {type: integer}
          - {type: 'null'}
          description: With `gold`, which is in rows.
        by_level:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/LevelErrors'}
          - {type: 'null'}
          description: With `gold`.
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
          description: With `null_kappa`.
        benchmark:
          anyOf:
          - {$ref: '#/components/schemas/Benchmark'}
          - {type: 'null'}
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/RaterInGroup'}
          - {type: 'null'}
          description: 'With `groups`: those in which they have a figure.'
      required: [rater, n_subjects, kappa, kappa_without, overused]
    RaterAccuracy:
      type: object
      properties:
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        n_subjects: {type: integer}
        estimated_accuracy:
          type: [number, 'null']
          description: Their chance of giving the final label, which a model shrinks; null for scores.
        mae:
          type: [number, 'null']
          description: 'On an ordered scale: their mean distance from the final label.'
        offset:
          type: [number, 'null']
          description: 'Under `adjusted-median`: what was taken off their ratings, on average.'
      required: [rater, n_subjects, estimated_accuracy]
    RaterF1:
      type: object
      properties:
        f1:
          type: [number, 'null']
          description: The share of one rater's regions that another matches; null where there are no regions.
        lower:
          type: [number, 'null']
          description: Of the interval over subjects; null with fewer than two that have regions.
        upper:
          type: [number, 'null']
        confidence: {type: number}
        chance:
          type: [number, 'null']
          description: The F1 with one rater's regions put elsewhere at random, as `chance_model` says.
        dice:
          anyOf:
          - {$ref: '#/components/schemas/Dice'}
          - {type: 'null'}
          description: For boxes, polygons and masks.
        boundary:
          anyOf:
          - {$ref: '#/components/schemas/Boundary'}
          - {type: 'null'}
          description: For boxes, polygons and masks.
        mean_distance:
          type: [number, 'null']
          description: 'For points that match, with the same label: how far apart they are.'
        mean_distance_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        n_subjects: {type: integer}
        n_regions: {type: integer}
        regions_ratio:
          type: [number, 'null']
          description: This rater's regions for each one that another marked in the same subjects.
      required: [f1, lower, upper, confidence, chance, rater, n_subjects, n_regions, regions_ratio]
    RaterInGroup:
      type: object
      properties:
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        start:
          type: [string, 'null']
          description: 'Where each group is a day, week or month: its first day, as 2026-03-09.'
        n_subjects: {type: integer}
        p_o:
          type: [number, 'null']
        p_e:
          type: [number, 'null']
        kappa:
          type: [number, 'null']
        se_unrestricted:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
          description: With `null_kappa`.
        benchmark:
          anyOf:
          - {$ref: '#/components/schemas/Benchmark'}
          - {type: 'null'}
        accuracy:
          type: [number, 'null']
        accuracy_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        table:
          anyOf:
          - type: array
            items:
              type: array
              items: {type: integer}
          - {type: 'null'}
        by_level:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/LevelErrors'}
          - {type: 'null'}
      required: [group, n_subjects, p_o, p_e, kappa, se_unrestricted, bootstrap_ci]
    RaterRegions:
      type: object
      properties:
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        n_regions: {type: integer, description: 'All that this rater marked in the subject, shown or not.'}
        regions:
          type: array
          items: {$ref: '#/components/schemas/MarkedRegion'}
      required: [rater, n_regions, regions]
    RaterShares:
      type: object
      properties:
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        n_subjects: {type: integer}
        shares:
          type: array
          items: {type: number}
          description: In the order of `levels`.
      required: [rater, n_subjects, shares]
    Raters:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        estimator: {type: string}
        kappa:
          type: [number, 'null']
          description: The headline figure of `report`.
        overall:
          anyOf:
          - {$ref: '#/components/schemas/Coefficient'}
          - {$ref: '#/components/schemas/NestedIccAnswer'}
          - {type: 'null'}
          description: That figure with its interval; in a report, `primary`.
        gold:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
        raters:
          type: array
          items: {$ref: '#/components/schemas/Rater'}
          description: All but the gold standard. A report on many keeps those with the lowest kappas.
        n_not_listed: {type: integer, description: Raters whom a report cut from the list.}
        stand_in:
          anyOf:
          - {$ref: '#/components/schemas/StandIn'}
          - {type: 'null'}
        method:
          anyOf:
          - {$ref: '#/components/schemas/MethodUsed'}
          - {type: 'null'}
          description: In a report, see its own `method`.
      required: [headlines, warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, estimator, kappa, gold,
        raters, stand_in]
    RatersInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [raters]
        body: {$ref: '#/components/schemas/Raters'}
      required: [id, status, endpoint, body]
    RatersRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [raters, /v1/raters]
        body: {$ref: '#/components/schemas/RatersRequest'}
      required: [endpoint, body]
    Reading:
      type: object
      properties:
        summary: {type: string, description: 'How the file was read, for a person to check.'}
        options: {description: 'Sent over your own options, these give the same reading with nothing detected.', $ref: '#/components/schemas/Options'}
        files:
          anyOf:
          - type: array
            items: {type: string}
          - {type: 'null'}
          description: The names of the files, without their folders.
      required: [summary, options]
    Regions:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        kind: {description: 'Spans of text, stretches of time, or regions and points of images.', $ref: '#/components/schemas/RegionKind'}
        levels:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
          description: After `merge`.
        overlap:
          type: [number, 'null']
          description: The least IoU of a match; null for points.
        radius:
          type: [number, 'null']
          description: 'For points: the greatest distance of a match.'
        panel:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: The raters in every figure but `against_gold`.
        n_subjects: {type: integer, description: Subjects that two or more of the panel saw.}
        n_raters: {type: integer, description: Raters of those subjects.}
        n_regions: {type: integer, description: Regions in those subjects.}
        labelled: {$ref: '#/components/schemas/F1', description: Matched within each label. The headline.}
        found: {$ref: '#/components/schemas/F1', description: 'Matched, whatever the label.'}
        exact:
          anyOf:
          - {$ref: '#/components/schemas/F1'}
          - {type: 'null'}
          description: 'For spans of text: equal bounds and label.'
        mean_iou:
          type: [number, 'null']
          description: Of the matches within each label, and those across labels among the rest.
        dice:
          anyOf:
          - {$ref: '#/components/schemas/Dice'}
          - {type: 'null'}
          description: For boxes, polygons and masks.
        boundary:
          anyOf:
          - {$ref: '#/components/schemas/Boundary'}
          - {type: 'null'}
          description: For boxes, polygons and masks.
        mean_distance:
          type: [number, 'null']
          description: 'For points that match, with the same label: how far apart they are.'
        mean_distance_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        chance_model: {type: string, description: 'How each `chance` was found, or why there is none.'}
        disagreement: {$ref: '#/components/schemas/Faults'}
        labels:
          anyOf:
          - {$ref: '#/components/schemas/Coefficient'}
          - {type: 'null'}
          description: Scott's pi on the matched pairs' labels; null with one level or no match.
        confusions:
          type: array
          items: {$ref: '#/components/schemas/LabelConfusion'}
          description: The pairs of levels most often given to one region.
        extent:
          anyOf:
          - {$ref: '#/components/schemas/Coefficient'}
          - {type: 'null'}
          description: 'With texts or lengths: alpha on each character or moment being marked.'
        by_level:
          type: array
          items: {$ref: '#/components/schemas/LevelF1'}
        pairs:
          type: array
          items: {$ref: '#/components/schemas/PairF1'}
          description: Those that share `min_overlap` subjects or more, in the order of the raters.
        min_overlap: {type: integer}
        raters:
          type: array
          items: {$ref: '#/components/schemas/RaterF1'}
          description: Each rater against the others who saw the same subjects.
        gold:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
        against_gold:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/GoldF1'}
          - {type: 'null'}
          description: 'With `gold`: each other rater''s labelled matches with it.'
        disputed:
          type: array
          items: {$ref: '#/components/schemas/DisputedRegions'}
          description: The subjects with the most unmatched regions.
        n_clusters:
          type: [integer, 'null']
          description: With clusters, which every interval then takes as its units.
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/RegionsInGroup'}
          - {type: 'null'}
          description: 'With groups: each one''s figures.'
        advice:
          type: array
          items: {$ref: '#/components/schemas/Advice'}
          description: What to fix first, the most urgent first.
        methods: {type: string, description: A sentence for a paper.}
        version: {type: string}
        question:
          type: [string, 'null']
          description: The question that was read, if a file named it.
      required: [headlines, warnings, kind, levels, overlap, panel, n_subjects, n_raters, n_regions, labelled, found, exact,
        mean_iou, chance_model, disagreement, labels, confusions, extent, by_level, pairs, min_overlap, raters, gold, against_gold,
        disputed, advice, methods, version]
    RegionsInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [regions]
        body: {$ref: '#/components/schemas/Regions'}
      required: [id, status, endpoint, body]
    RegionsInGroup:
      type: object
      properties:
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        start:
          type: [string, 'null']
          description: 'Where each group is a day, week or month: its first day, as 2026-03-09.'
        n_subjects: {type: integer}
        n_regions: {type: integer}
        labelled: {$ref: '#/components/schemas/F1'}
        found: {$ref: '#/components/schemas/F1'}
        exact:
          anyOf:
          - {$ref: '#/components/schemas/F1'}
          - {type: 'null'}
        disagreement: {$ref: '#/components/schemas/Faults'}
        by_level:
          type: array
          items: {$ref: '#/components/schemas/LevelF1'}
        dice:
          anyOf:
          - {$ref: '#/components/schemas/Dice'}
          - {type: 'null'}
          description: For boxes, polygons and masks.
        boundary:
          anyOf:
          - {$ref: '#/components/schemas/Boundary'}
          - {type: 'null'}
          description: For boxes, polygons and masks.
        mean_distance:
          type: [number, 'null']
          description: 'For points that match, with the same label: how far apart they are.'
        mean_distance_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
      required: [group, n_subjects, n_regions, labelled, found, exact, disagreement, by_level]
    RegionsRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [regions, /v1/regions]
        body: {$ref: '#/components/schemas/RegionsRequest'}
      required: [endpoint, body]
    Repeatability:
      type: object
      properties:
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        n_subjects: {type: integer, description: Subjects that they read in two or more rounds.}
        kappa:
          type: [number, 'null']
          description: Cohen's for two rounds and Conger's for more; on scores, the ICC for absolute agreement.
        se_unrestricted:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        p_o:
          type: [number, 'null']
          description: Observed agreement, on levels.
        p_e:
          type: [number, 'null']
          description: Agreement expected by chance, on levels.
        sem:
          type: [number, 'null']
          description: The standard error of measurement, on scores.
        sd:
          type: [number, 'null']
          description: 'The SD of their scores: kappa is 1 - (sem / sd)^2.'
      required: [rater, n_subjects, kappa, se_unrestricted, bootstrap_ci]
    Report:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        primary:
          anyOf:
          - {$ref: '#/components/schemas/NestedEstimate'}
          - {$ref: '#/components/schemas/NestedIccAnswer'}
          description: The headline figure; the ICC for continuous scores. On a sparse table its `test.p_value` is `test.p_exact`.
        advice:
          type: array
          items: {$ref: '#/components/schemas/Advice'}
          description: What to fix first, the most urgent first.
        rationale: {type: string, description: Why this coefficient.}
        method: {$ref: '#/components/schemas/MethodUsed'}
        sampled_raters:
          anyOf:
          - {$ref: '#/components/schemas/SampledRaters'}
          - {type: 'null'}
          description: 'For a crowd or ten raters or more: the interval for others from the same pool.'
        panels:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/Panel'}
          - {type: 'null'}
          description: 'Where raters form separate panels: each, or the 100 with the lowest.'
        n_panels:
          type: [integer, 'null']
        others:
          type: array
          items:
            anyOf:
            - {$ref: '#/components/schemas/Coefficient'}
            - {$ref: '#/components/schemas/NestedEstimate'}
            - {$ref: '#/components/schemas/NestedIccAnswer'}
          description: Figures to read beside it.
        panel_sizes:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/PanelSize'}
          - {type: 'null'}
          description: For single levels and scores, where raters beat chance.
        pair_table:
          anyOf:
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: Pairs of ratings of one subject, by their two levels; up to 200.
        pairwise:
          anyOf:
          - {$ref: '#/components/schemas/ListedPairs'}
          - {type: 'null'}
          description: null where raters are unknown.
        raters:
          anyOf:
          - {$ref: '#/components/schemas/NestedRaters'}
          - {type: 'null'}
          description: null where raters are unknown.
        disputed:
          anyOf:
          - {$ref: '#/components/schemas/NestedDisputed'}
          - {type: 'null'}
        retest:
          anyOf:
          - {$ref: '#/components/schemas/NestedRetest'}
          - {type: 'null'}
          description: 'With rounds: each rater against themself.'
        judges:
          anyOf:
          - {$ref: '#/components/schemas/NestedJudges'}
          - {type: 'null'}
          description: With `candidates`.
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/Group'}
          - {type: 'null'}
          description: 'With `groups`: each one''s figure, in their natural order.'
        within_groups:
          anyOf:
          - {$ref: '#/components/schemas/WithinGroups'}
          - {type: 'null'}
          description: With chance taken within each group.
        homogeneity:
          anyOf:
          - {$ref: '#/components/schemas/Homogeneity'}
          - {type: 'null'}
          description: Do the groups differ?
        methods: {type: string, description: A few sentences for a paper.}
        version: {type: string}
        question:
          type: [string, 'null']
          description: The question that was read, if a file named it.
      required: [headlines, warnings, primary, advice, rationale, method, others, pair_table, pairwise, raters, disputed,
        methods, version]
    ReportInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [report]
        body: {$ref: '#/components/schemas/Report'}
      required: [id, status, endpoint, body]
    ReportRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [report, /v1/report]
        body: {$ref: '#/components/schemas/ReportRequest'}
      required: [endpoint, body]
    Retest:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        scale: {type: string}
        weights:
          anyOf:
          - {type: string}
          - type: array
            items: {type: number}
          - type: array
            items:
              type: array
              items: {type: number}
          - {type: 'null'}
          description: null where `metric` applies.
        metric:
          type: [string, 'null']
          description: Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`.
        levels:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
          description: After `merge`; null for continuous scores and free text.
        n_subjects: {type: integer, description: Subjects with two or more ratings.}
        n_raters: {type: integer, description: 'Raters with a rating; where they are unknown, the most ratings of a subject.'}
        n_ratings: {type: integer, description: Ratings of those subjects.}
        rounds:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        raters:
          type: array
          items: {$ref: '#/components/schemas/Repeatability'}
        n_not_listed:
          type: [integer, 'null']
          description: In a report on many raters, those left out of `raters`.
        intra:
          anyOf:
          - {$ref: '#/components/schemas/RoundsAgreement'}
          - {type: 'null'}
          description: Raters against themselves, all together; but not gold or candidates.
        inter:
          anyOf:
          - {$ref: '#/components/schemas/RoundsAgreement'}
          - {type: 'null'}
          description: Between raters within rounds; null if they share too few.
        method:
          anyOf:
          - {$ref: '#/components/schemas/MethodUsed'}
          - {type: 'null'}
          description: That of `inter`, which is the headline of `report`.
        advice:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/Advice'}
          - {type: 'null'}
          description: What to fix first. In a report, see its own `advice`.
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/RetestInGroup'}
          - {type: 'null'}
          description: 'With groups: each one''s figures.'
      required: [headlines, warnings, scale, weights, metric, levels, n_subjects, n_raters, n_ratings, rounds, raters, intra,
        inter, method]
    RetestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [retest]
        body: {$ref: '#/components/schemas/Retest'}
      required: [id, status, endpoint, body]
    RetestInGroup:
      type: object
      properties:
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        start:
          type: [string, 'null']
          description: 'Where each group is a day, week or month: its first day, as 2026-03-09.'
        n_subjects: {type: integer}
        raters:
          type: array
          items: {$ref: '#/components/schemas/Repeatability'}
          description: Empty if nobody read one of its subjects again.
        intra:
          anyOf:
          - {$ref: '#/components/schemas/RoundsAgreement'}
          - {type: 'null'}
        inter:
          anyOf:
          - {$ref: '#/components/schemas/RoundsAgreement'}
          - {type: 'null'}
      required: [group, n_subjects, raters, intra, inter]
    RetestRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [retest, /v1/retest]
        body: {$ref: '#/components/schemas/RetestRequest'}
      required: [endpoint, body]
    RoundsAgreement:
      type: object
      properties:
        estimator: {type: string}
        n_subjects: {type: integer, description: 'Each counts once, here and in the interval, however often it was read.'}
        kappa:
          type: [number, 'null']
        se_unrestricted:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        raters_are: {type: string, description: 'Whom the interval holds for: `fixed` (these raters) or `sampled` (others
            like them).'}
        fixed_raters_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
          description: 'Beside an ICC for sampled raters: for these alone.'
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
        benchmark:
          anyOf:
          - {$ref: '#/components/schemas/Benchmark'}
          - {type: 'null'}
        p_o:
          type: [number, 'null']
          description: Observed agreement, on levels.
        exact_agreement:
          type: [number, 'null']
          description: How often two ratings of a subject are the very same, whatever the weights; null on continuous scores.
        measurement:
          anyOf:
          - {$ref: '#/components/schemas/Measurement'}
          - {type: 'null'}
          description: On scores. In `intra`, the rounds take the place of the raters.
      required: [estimator, n_subjects, kappa, se_unrestricted, bootstrap_ci, raters_are, test]
    SampleSize:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        n_subjects:
          type: [integer, 'null']
          description: For a kappa, the largest of `by_model`. null with `reliability` alone.
        by_model:
          anyOf:
          - {$ref: '#/components/schemas/SubjectsByModel'}
          - {type: 'null'}
        n_ratings:
          type: [number, 'null']
        raters_needed:
          type: [integer, 'null']
          description: 'With `reliability`: the smallest panel that reaches it, if any does.'
        panel_sizes:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/PanelSize'}
          - {type: 'null'}
          description: With `reliability`.
        assumptions: {$ref: '#/components/schemas/Assumptions'}
        pilot:
          anyOf:
          - {$ref: '#/components/schemas/Pilot'}
          - {type: 'null'}
      required: [headlines, warnings, n_subjects, n_ratings, assumptions]
    SampleSizeInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [sample-size]
        body: {$ref: '#/components/schemas/SampleSize'}
      required: [id, status, endpoint, body]
    SampleSizeRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [sample-size, /v1/sample-size]
        body: {$ref: '#/components/schemas/SampleSizeRequest'}
      required: [endpoint, body]
    SampledRaters:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        confidence: {type: number}
        se:
          type: [number, 'null']
      required: [lower, upper, confidence, se]
    SelfAgreement:
      type: object
      properties:
        n_subjects: {type: integer, description: 'Those that the candidate rated more than once, whether or not a person did.'}
        n_runs: {type: integer, description: The most runs on one subject.}
        kappa:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        exact_agreement:
          type: [number, 'null']
          description: How often two runs give the very same; null on continuous scores.
      required: [n_subjects, n_runs, kappa, bootstrap_ci, exact_agreement]
    StandIn:
      type: object
      properties:
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        rank:
          type: [integer, 'null']
          description: By `difference`; 1 is the best.
        n_subjects: {type: integer, description: 'Subjects with the candidate and two or more people; or one, if none has
            two.'}
        coverage:
          type: [number, 'null']
          description: The share of the people's subjects that it rated.
        kappa_candidate:
          type: [number, 'null']
          description: The candidate against the panel's people.
        kappa_candidate_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        exact_agreement:
          type: [number, 'null']
          description: How often it gives the very same as a person; null on continuous scores.
        kappa_others:
          type: [number, 'null']
          description: Those people among themselves, on the same subjects.
        difference:
          type: [number, 'null']
          description: The first less the second.
        se:
          type: [number, 'null']
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval of `difference`.
        verdict:
          anyOf:
          - {$ref: '#/components/schemas/CandidateVerdict'}
          - {type: 'null'}
          description: By the interval.
        margin:
          type: [number, 'null']
          description: The one that applies to it, from the people's kappa on its subjects.
        can_stand_in:
          type: [boolean, 'null']
          description: null where the data do not settle it. `message` has the reason.
        more_subjects:
          type: [integer, 'null']
          description: About how many more would settle `can_stand_in`, if any would.
        message:
          type: [string, 'null']
        alt_test:
          anyOf:
          - {$ref: '#/components/schemas/AltTest'}
          - {type: 'null'}
          description: null where `why_no_alt_test` gives the reason.
        why_no_alt_test:
          type: [string, 'null']
        against_panel:
          anyOf:
          - {$ref: '#/components/schemas/AgainstPanel'}
          - {type: 'null'}
        leans:
          type: array
          items: {$ref: '#/components/schemas/Lean'}
          description: An offset first, then the levels by the size of the gap.
        against_baseline:
          anyOf:
          - {$ref: '#/components/schemas/AgainstBaseline'}
          - {type: 'null'}
          description: With `baseline`, for every other candidate.
        self_agreement:
          anyOf:
          - {$ref: '#/components/schemas/SelfAgreement'}
          - {type: 'null'}
          description: Where it rated subjects in several rounds.
        corrected:
          anyOf:
          - {$ref: '#/components/schemas/Corrected'}
          - {type: 'null'}
          description: Where it also rated subjects that no person did.
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/CandidateInGroup'}
          - {type: 'null'}
          description: 'With `groups`: those in which it meets a person.'
        candidate:
          anyOf:
          - {type: string}
          - {type: integer}
          description: The same as `rater`.
      required: [rater, rank, n_subjects, kappa_candidate, kappa_candidate_ci, exact_agreement, kappa_others, difference,
        se, test, bootstrap_ci, verdict, margin, can_stand_in, more_subjects, message, alt_test, against_panel, leans, candidate]
    Steps:
      type: object
      properties:
        distance: {type: integer, description: Steps apart on the scale.}
        count:
          type: [number, 'null']
          description: Pairs of ratings.
      required: [distance, count]
    StudyRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [cohen, /v1/cohen, scott, /v1/scott, fleiss, /v1/fleiss, conger, /v1/conger, gwet, /v1/gwet, brennan-prediger,
            /v1/brennan-prediger, krippendorff, /v1/krippendorff]
        body: {$ref: '#/components/schemas/StudyRequest'}
      required: [endpoint, body]
    SubjectAgreement:
      type: object
      properties:
        subject:
          anyOf:
          - {type: string}
          - {type: integer}
        n_raters: {type: integer, description: 'Those who answered any of its questions, or submitted the task.'}
        agreement:
          type: [number, 'null']
          description: 'From 0 to 1: the mean over its questions. null until two raters have answered.'
        by_question:
          type: object
          additionalProperties:
            type: [number, 'null']
          description: null with fewer than two ratings, or where nobody marked a region.
        group:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
        cluster:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
      required: [subject, n_raters, agreement, by_question]
    Subjects:
      type: object
      properties:
        headlines:
          type: array
          items: {$ref: '#/components/schemas/Headline'}
          description: The figures that it leads with, the main one first. An answer within another has none.
        warnings:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
          description: Empty for clean, ordinary data.
        reading:
          anyOf:
          - {$ref: '#/components/schemas/Reading'}
          - {type: 'null'}
          description: In an answer made from a file.
        questions:
          type: array
          items: {$ref: '#/components/schemas/QuestionMeasure'}
        subjects:
          type: array
          items: {$ref: '#/components/schemas/SubjectAgreement'}
          description: Every subject, in the order sent.
      required: [headlines, warnings, questions, subjects]
    SubjectsByModel:
      type: object
      properties:
        guessing: {type: integer, description: If raters either see the true level or guess.}
        latent_score: {type: integer, description: 'If raters cut a noisy score into levels, so that some subjects are borderline.'}
        clear_or_not: {type: integer, description: 'If some subjects are clear to every rater, and on the rest they all guess.'}
      required: [guessing, latent_score, clear_or_not]
    SubjectsInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        status: {type: integer, const: 200}
        endpoint:
          type: string
          enum: [subjects]
        body: {$ref: '#/components/schemas/Subjects'}
      required: [id, status, endpoint, body]
    SubjectsRequestInBatch:
      type: object
      properties:
        id:
          description: 'Echoed in the result. Default: the request''s index.'
          anyOf:
          - {type: string}
          - {type: integer}
        endpoint:
          type: string
          enum: [subjects, /v1/subjects]
        body: {$ref: '#/components/schemas/SubjectsRequest'}
      required: [endpoint, body]
    System:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        system:
          anyOf:
          - {type: string}
          - {type: integer}
        strength: {type: number, description: 'Bradley-Terry log strength, with a mean of 0. A lead of 1 wins 73% of the time.'}
        confidence: {type: number}
        n_votes: {type: integer}
        win_share: {type: number, description: 'Of its votes, with a tie as half a win, whoever it met.'}
        linked_set:
          type: [integer, 'null']
          description: 'Where no votes link some systems: its set, which has a scale of its own.'
      required: [lower, upper, system, strength, confidence, n_votes, win_share]
    VarianceComponents:
      type: object
      properties:
        subjects:
          type: [number, 'null']
        subjects_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        raters:
          type: [number, 'null']
          description: null where `form` is ICC1.
        raters_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        residual:
          type: [number, 'null']
          description: Where `form` is ICC1, it holds the raters' variance too.
        residual_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
      required: [subjects, subjects_ci, raters, raters_ci, residual, residual_ci]
    Vote:
      type: object
      properties:
        level:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
        count: {type: integer}
        raters:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
          - {type: 'null'}
          description: Who gave it, where that is known.
      required: [level, count]
    Voter:
      type: object
      properties:
        n_votes: {type: integer, description: A ranking is a vote on each of its pairs.}
        first_share:
          type: [number, 'null']
          description: How often the answer shown first wins, of the votes that are no tie.
        first_share_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        tie_share:
          type: [number, 'null']
        tie_share_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        swap_consistency:
          type: [number, 'null']
          description: 'Of the pairs judged in both orders: how often the verdict held.'
        swap_consistency_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        longer_share:
          type: [number, 'null']
          description: How often the longer answer wins, of such votes that are no tie.
        longer_share_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        longer_than_people:
          anyOf:
          - {$ref: '#/components/schemas/LengthGap'}
          - {type: 'null'}
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        n_subjects: {type: integer, description: Subjects on which they and another person voted on the same pair.}
        p_o:
          type: [number, 'null']
        p_e:
          type: [number, 'null']
        kappa:
          type: [number, 'null']
          description: Against the other people's votes on the same comparisons.
        se_unrestricted:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        kappa_without:
          type: [number, 'null']
          description: The people's kappa without this rater; null if fewer than two remain.
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/RaterInGroup'}
          - {type: 'null'}
          description: 'With groups: those in which they have a figure.'
      required: [n_votes, first_share, first_share_ci, tie_share, tie_share_ci, rater, n_subjects, p_o, p_e, kappa, se_unrestricted,
        bootstrap_ci, kappa_without]
    Votes:
      type: object
      properties:
        level:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
        count: {type: integer}
        raters:
          anyOf:
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
          - {type: 'null'}
          description: Who gave it, if known, where the subject has up to 20 ratings.
      required: [level, count]
    VotingCandidate:
      type: object
      properties:
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        rank:
          type: [integer, 'null']
          description: By `difference`; 1 is the best.
        n_subjects: {type: integer, description: 'Subjects with the candidate and two or more people; or one, if none has
            two.'}
        coverage:
          type: [number, 'null']
          description: The share of the people's subjects that it rated.
        kappa_candidate:
          type: [number, 'null']
          description: The candidate against the panel's people.
        kappa_candidate_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
        exact_agreement:
          type: [number, 'null']
          description: How often it gives the very same as a person; null on continuous scores.
        kappa_others:
          type: [number, 'null']
          description: Those people among themselves, on the same subjects.
        difference:
          type: [number, 'null']
          description: The first less the second.
        se:
          type: [number, 'null']
        test:
          anyOf:
          - {$ref: '#/components/schemas/ZTest'}
          - {type: 'null'}
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: The interval of `difference`.
        verdict:
          anyOf:
          - {$ref: '#/components/schemas/CandidateVerdict'}
          - {type: 'null'}
          description: By the interval.
        margin:
          type: [number, 'null']
          description: The one that applies to it, from the people's kappa on its subjects.
        can_stand_in:
          type: [boolean, 'null']
          description: null where the data do not settle it. `message` has the reason.
        more_subjects:
          type: [integer, 'null']
          description: About how many more would settle `can_stand_in`, if any would.
        message:
          type: [string, 'null']
        alt_test:
          anyOf:
          - {$ref: '#/components/schemas/AltTest'}
          - {type: 'null'}
          description: null where `why_no_alt_test` gives the reason.
        why_no_alt_test:
          type: [string, 'null']
        against_panel:
          anyOf:
          - {$ref: '#/components/schemas/AgainstPanel'}
          - {type: 'null'}
        leans:
          type: array
          items: {$ref: '#/components/schemas/Lean'}
          description: An offset first, then the levels by the size of the gap.
        against_baseline:
          anyOf:
          - {$ref: '#/components/schemas/AgainstBaseline'}
          - {type: 'null'}
          description: With `baseline`, for every other candidate.
        self_agreement:
          anyOf:
          - {$ref: '#/components/schemas/SelfAgreement'}
          - {type: 'null'}
          description: Where it rated subjects in several rounds.
        corrected:
          anyOf:
          - {$ref: '#/components/schemas/Corrected'}
          - {type: 'null'}
          description: Where it also rated subjects that no person did.
        groups:
          anyOf:
          - type: array
            items: {$ref: '#/components/schemas/CandidateInGroup'}
          - {type: 'null'}
          description: 'With `groups`: those in which it meets a person.'
        n_votes: {type: integer}
        first_share:
          type: [number, 'null']
          description: How often the answer shown first wins, of the votes that are no tie.
        first_share_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        tie_share:
          type: [number, 'null']
        tie_share_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        swap_consistency:
          type: [number, 'null']
          description: 'Of the pairs judged in both orders: how often the verdict held.'
        swap_consistency_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        longer_share:
          type: [number, 'null']
          description: How often the longer answer wins, of such votes that are no tie.
        longer_share_ci:
          anyOf:
          - {$ref: '#/components/schemas/ConfidenceInterval'}
          - {type: 'null'}
        longer_than_people:
          anyOf:
          - {$ref: '#/components/schemas/LengthGap'}
          - {type: 'null'}
        systems:
          type: array
          items: {$ref: '#/components/schemas/System'}
          description: From its own votes, the strongest first.
        systems_tau:
          type: [number, 'null']
          description: Kendall's tau-b between its strengths and the people's.
      required: [rater, rank, n_subjects, kappa_candidate, kappa_candidate_ci, exact_agreement, kappa_others, difference,
        se, test, bootstrap_ci, verdict, margin, can_stand_in, more_subjects, message, alt_test, against_panel, leans, n_votes,
        first_share, first_share_ci, tie_share, tie_share_ci, systems, systems_tau]
    WaldInterval:
      type: object
      properties:
        lower:
          type: [number, 'null']
        upper:
          type: [number, 'null']
        confidence: {type: number}
      required: [lower, upper, confidence]
    WarningCode:
      type: string
      enum: [answers_left_out, between_groups, cells_in_doubt, chance_sampled, checks_selected, columns_left_out, constant_rater,
        documents_missing, duplicates_merged, empty_regions, error_depends_on_size, export_incomplete, extra_ratings_on_disputes,
        far_scores, few_raters, files_differ, files_skipped, fragments_joined, gold_in_panel, groups_unchecked, incomplete_subjects,
        independence_assumed, influential_subject, keys_ignored, labels_normalised, labels_not_rated, levels_differ, levels_out_of_order,
        likely_typos, list_cut, more_raters_than_subjects, near_chance, negative_kappa, no_gold, not_repeated, nothing_ticked,
        offsets_converted, options_unused, order_assumed, ordinal_unweighted, out_of_reach, pairs_left_out, panel_too_small,
        partly_paired, periods_spanned, prevalence_differs, questions_skipped, rater_bias, rater_offset, raters_not_compared,
        raters_unknown, regions_clipped, regions_skipped, round_drift, rounds_as_raters, rounds_merged, rounds_numbered, rounds_pooled,
        rows_left_out, second_reading_selected, section_left_out, selected_subjects, separate_panels, skewed_prevalence, small_overlap,
        small_sample, tie_breaker, tied_votes, unbeaten_systems, undefined, unlinked_systems, unseen_or_empty, unused_levels,
        weak_panel, weights_on_nominal, whitespace_trimmed]
      description: A later version may add to these.
    WithinGroups:
      type: object
      properties:
        kappa:
          type: [number, 'null']
          description: 1 - sum(n (1 - p_o)) / sum(n (1 - p_e)) over the groups.
        corrected:
          type: [number, 'null']
          description: Without the bias of small groups, which many of them do not average out.
        se_unrestricted:
          type: [number, 'null']
        bootstrap_ci:
          anyOf:
          - {$ref: '#/components/schemas/BootstrapInterval'}
          - {type: 'null'}
          description: That of `corrected`, widened if need be to hold `kappa`.
        raters_are: {type: string, description: 'Whom the interval holds for: these raters (`fixed`), or their pool (`sampled`).'}
      required: [kappa, corrected, se_unrestricted, bootstrap_ci, raters_are]
    WithoutTies:
      type: object
      properties:
        p_o:
          type: [number, 'null']
          description: How often two people pick the same system, where neither calls a tie.
        n_comparisons: {type: integer, description: Those with two such votes.}
      required: [p_o, n_comparisons]
    ZTest:
      type: object
      properties:
        null_kappa:
          type: [number, 'null']
        z:
          type: [number, 'null']
        p_value:
          type: [number, 'null']
          description: Two-sided. Against a bar other than 0, it follows the interval and not z.
        df:
          type: [number, 'null']
          description: 'If present, z is referred to Student''s t: with clusters, or with few subjects.'
        verdict:
          anyOf:
          - type: string
            enum: [above, below, inconclusive]
          - {type: 'null'}
          description: 'With `null_kappa`: where the interval lies against it.'
        p_exact:
          type: [number, 'null']
          description: 'Two raters, no clusters: the chance of a kappa at least as far from 0, given both margins. It comes
            from random tables where there are too many to list, and is an upper bound below 0.0001.'
      required: [z, p_value]
    ColumnsByRater:
      type: object
      additionalProperties:
        type: object
        additionalProperties:
          anyOf:
          - {type: string}
          - {type: integer}
    RatingsByRater:
      type: object
      additionalProperties:
        type: array
        items:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
    RatingRecord:
      type: object
      required: [subject, rater, label]
      properties:
        subject:
          anyOf:
          - {type: string}
          - {type: integer}
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        label:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
          - {type: 'null'}
        cluster:
          anyOf:
          - {type: string}
          - {type: integer}
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        round:
          anyOf:
          - {type: string}
          - {type: integer}
    RegionRecord:
      type: object
      required: [subject, rater, regions]
      properties:
        subject:
          anyOf:
          - {type: string}
          - {type: integer}
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        regions:
          type: array
          items:
            type: object
            description: '`start` and `end` (half-open), `box`, `polygon`, `mask` or `point`. With one level, `label` may
              be left out.'
            properties:
              label:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
              start: {type: number}
              end: {type: number}
              box:
                type: array
                items: {type: number}
                minItems: 4
                maxItems: 4
                description: '[x1, y1, x2, y2]'
              polygon:
                type: array
                items:
                  type: array
                  items: {type: number}
                  minItems: 2
                  maxItems: 2
                minItems: 3
              mask:
                type: object
                description: COCO's run-length code, with `size` as [height, width].
                required: [size, counts]
                properties:
                  size:
                    type: array
                    items: {type: integer, minimum: 0}
                    minItems: 2
                    maxItems: 2
                  counts:
                    anyOf:
                    - {type: string}
                    - type: array
                      items: {type: integer, minimum: 0}
              point:
                type: array
                items: {type: number}
                minItems: 2
                maxItems: 3
                description: '[x, y] or [x, y, z]. The request needs a `radius`.'
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        cluster:
          anyOf:
          - {type: string}
          - {type: integer}
    VoteRecord:
      type: object
      required: [subject, rater]
      properties:
        subject:
          anyOf:
          - {type: string}
          - {type: integer}
        rater:
          anyOf:
          - {type: string}
          - {type: integer}
        cluster:
          anyOf:
          - {type: string}
          - {type: integer}
        group:
          anyOf:
          - {type: string}
          - {type: integer}
        first:
          anyOf:
          - {type: string}
          - {type: integer}
        second:
          anyOf:
          - {type: string}
          - {type: integer}
        choice:
          type: string
          enum: [first, tie, second]
        ranking:
          type: array
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items:
                anyOf:
                - {type: string}
                - {type: integer}
        first_length: {type: number, minimum: 0}
        second_length: {type: number, minimum: 0}
    Scale:
      type: string
      enum: [nominal, ordinal, interval, ratio, text]
    Unit:
      type: string
      enum: [characters, words]
    WeightFamily:
      type: string
      enum: [unweighted, linear, quadratic, ordinal, radical, ratio, circular, bipolar]
    Duplicates:
      type: string
      enum: [error, first, last]
    Merge:
      type: object
      additionalProperties:
        type: array
        items:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
    Parents:
      type: object
      additionalProperties:
        anyOf:
        - anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
        - {type: 'null'}
    Documents:
      type: object
      additionalProperties:
        type: object
        properties:
          text: {type: string}
          length: {type: number, minimum: 0}
          width: {type: number, minimum: 0}
          height: {type: number, minimum: 0}
        additionalProperties: false
    RegionKind:
      type: string
      enum: [text, time, image]
    MissingRule:
      type: string
      enum: [paired, gwet]
    RatersAre:
      type: string
      enum: [fixed, sampled]
    BenchmarkName:
      type: string
      enum: [landis-koch]
    Estimator:
      type: string
      enum: [cohen, scott, fleiss, conger, gwet, brennan-prediger, krippendorff]
    CandidateVerdict:
      type: string
      enum: [worse, better, inconclusive]
    Options: {type: object, additionalProperties: true}
    Role:
      type: string
      enum: [gold, candidate, tie-breaker, not on the panel]
  responses:
    Problem400:
      description: The body is not JSON.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/ProblemDocument'}
    Problem401:
      description: The server wants an API key.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/ProblemDocument'}
    Problem413:
      description: The body is too large.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/ProblemDocument'}
    Problem422:
      description: The request cannot be answered; `errors` says where and why.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/ProblemDocument'}
    Problem503:
      description: Too many large requests are waiting.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/ProblemDocument'}
  parameters:
    RequestId:
      name: X-Request-ID
      description: Logged and echoed, if it is up to 64 letters, digits, dots, dashes and underscores. Else one is made.
      schema: {type: string}
      in: header
  securitySchemes:
    apiKey: {type: http, scheme: bearer, description: Only where the server sets keys.}
