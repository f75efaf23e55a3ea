import assessment.models.people
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='SignInAttempt',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(db_index=True, max_length=64)),
                ('made_at', models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='Assessor',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('is_model', models.BooleanField(default=False)),
                ('languages', models.JSONField(default=list)),
                ('status', models.CharField(choices=[('active', 'Active'), ('paused', 'Paused'), ('removed', 'Removed')], default='active', max_length=8)),
                ('excluded', models.BooleanField(default=False)),
                ('handed_back', models.JSONField(default=list)),
                ('secret', models.CharField(default=assessment.models.people.new_secret, max_length=32)),
                ('seen_at', models.FloatField(default=0)),
                ('tally', models.JSONField(default=dict)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='assessors', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(max_length=8)),
                ('slot', models.PositiveSmallIntegerField()),
                ('size', models.IntegerField(default=0)),
                ('remaining', models.IntegerField(default=0)),
                ('owner', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='assessment.assessor')),
            ],
        ),
        migrations.AddField(
            model_name='assessor',
            name='batch',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='assessment.batch'),
        ),
        migrations.CreateModel(
            name='Campaign',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('setup', 'Setup'), ('open', 'Open'), ('closed', 'Closed')], default='open', max_length=8)),
                ('slug', models.SlugField(unique=True)),
                ('name', models.TextField()),
                ('languages', models.JSONField()),
                ('levels', models.JSONField()),
                ('guidelines', models.TextField(blank=True)),
                ('shown_fields', models.JSONField(default=list)),
                ('depth', models.PositiveIntegerField(default=10)),
                ('judgments_per_pair', models.PositiveSmallIntegerField(default=1)),
                ('double_share', models.FloatField(default=0.1)),
                ('practice_size', models.PositiveIntegerField(default=0)),
                ('common_size', models.PositiveIntegerField(default=0)),
                ('repeat_size', models.PositiveIntegerField(default=0)),
                ('shared_language', models.CharField(default='en', max_length=8)),
                ('common_translated', models.BooleanField(default=False)),
                ('rule', models.CharField(default='median', max_length=8)),
                ('reserve', models.JSONField(default=dict)),
                ('wording', models.PositiveIntegerField(default=0)),
                ('leads', models.ManyToManyField(related_name='led_campaigns', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Budget',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('judgments', models.PositiveIntegerField(null=True)),
                ('until_settled', models.BooleanField(default=False)),
                ('measure', models.TextField(default='P@10')),
                ('by', models.CharField(default='condition', max_length=10)),
                ('rounds', models.PositiveIntegerField(default=0)),
                ('outcome', models.CharField(blank=True, choices=[('spent', 'the budget is handed out'), ('settled', 'the comparison is settled'), ('complete', 'nothing is left that anyone could judge')], max_length=8)),
                ('due_at', models.JSONField(default=dict)),
                ('open_then', models.PositiveIntegerField(default=0)),
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='assessment.campaign')),
            ],
        ),
        migrations.AddField(
            model_name='batch',
            name='campaign',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='assessment.campaign'),
        ),
        migrations.AddField(
            model_name='assessor',
            name='campaign',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assessors', to='assessment.campaign'),
        ),
        migrations.CreateModel(
            name='Duplicate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('keys', models.JSONField()),
                ('reason', models.TextField()),
                ('state', models.CharField(choices=[('proposed', 'Proposed'), ('confirmed', 'Confirmed'), ('rejected', 'Rejected')], default='proposed', max_length=10)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='duplicates', to='assessment.campaign')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('what', models.TextField()),
                ('started_at', models.DateTimeField(auto_now_add=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='unfinished_imports', to='assessment.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('name', models.TextField()),
                ('expires_at', models.DateTimeField()),
                ('account', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('assessor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='assessment.assessor')),
                ('campaign', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='assessment.campaign')),
                ('issued_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=20)),
                ('title', models.TextField()),
                ('options', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], db_index=True, default='queued', max_length=8)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('done', models.BigIntegerField(default=0)),
                ('total', models.BigIntegerField(null=True)),
                ('result', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='assessment.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Judgment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('grade', 'Grade'), ('skip', 'Skip'), ('flag', 'Flag'), ('adjudication', 'Adjudication'), ('reopening', 'Reopening')], max_length=12)),
                ('grade', models.SmallIntegerField(null=True)),
                ('flag', models.CharField(blank=True, choices=[('wrong-language', 'Wrong Language'), ('broken', 'Broken'), ('undecided', 'Undecided')], max_length=16)),
                ('language', models.CharField(blank=True, max_length=8)),
                ('note', models.TextField(blank=True)),
                ('seconds', models.FloatField(null=True)),
                ('revision', models.PositiveIntegerField()),
                ('key', models.UUIDField(null=True)),
                ('sequence', models.BigIntegerField()),
                ('imported', models.BooleanField(db_default=False, default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('assessor', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='judgments', to='assessment.assessor')),
                ('lead', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Lexicon',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('digest', models.CharField(blank=True, max_length=64)),
                ('size', models.PositiveIntegerField()),
                ('directions', models.JSONField()),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lexicons', to='assessment.campaign')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Pair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('record', models.TextField()),
                ('language', models.CharField(blank=True, max_length=8)),
                ('rank', models.PositiveIntegerField(null=True)),
                ('listed', models.BooleanField(default=False)),
                ('chosen', models.BooleanField(default=False)),
                ('common', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pairs', to='assessment.campaign')),
                ('same_as', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='assessment.pair')),
                ('settled', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='assessment.judgment')),
            ],
        ),
        migrations.AddField(
            model_name='judgment',
            name='pair',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='judgments', to='assessment.pair'),
        ),
        migrations.CreateModel(
            name='Record',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField()),
                ('language', models.CharField(max_length=8)),
                ('corrected', models.BooleanField(default=False)),
                ('origin', models.CharField(blank=True, max_length=16)),
                ('translations_origin', models.CharField(blank=True, max_length=16)),
                ('translations', models.TextField(blank=True)),
                ('mapped', models.TextField(blank=True)),
                ('data', models.TextField()),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='records', to='assessment.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('checksum', models.CharField(max_length=64)),
                ('rules', models.JSONField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('qrels', models.TextField()),
                ('unjudged', models.TextField(blank=True)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='assessment.campaign')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('system', models.TextField()),
                ('language', models.CharField(max_length=8)),
                ('query_set', models.TextField(default='original')),
                ('source', models.CharField(blank=True, max_length=8)),
                ('pooled', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='assessment.campaign')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Stem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stem', models.TextField()),
                ('postings', models.BinaryField()),
                ('lexicon', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='assessment.lexicon')),
            ],
        ),
        migrations.CreateModel(
            name='System',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('url', models.TextField(blank=True)),
                ('handler', models.TextField(blank=True)),
                ('user', models.TextField(blank=True)),
                ('password', models.TextField(blank=True)),
                ('parameters', models.JSONField(default=list)),
                ('mapping', models.JSONField(default=list)),
                ('raw', models.BooleanField(default=False)),
                ('timeout', models.FloatField(default=30)),
                ('is_original', models.BooleanField(default=False)),
                ('has_translations', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='systems', to='assessment.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('round', models.CharField(choices=[('main', 'Main'), ('practice', 'Practice'), ('repeat', 'Repeat')], default='main', max_length=8)),
                ('rendition', models.CharField(blank=True, max_length=8)),
                ('slot', models.PositiveSmallIntegerField(null=True)),
                ('precedence', models.PositiveIntegerField()),
                ('shuffle', models.IntegerField(default=0)),
                ('state', models.PositiveSmallIntegerField(choices=[(0, 'Open'), (1, 'Leased'), (2, 'Graded'), (3, 'Flagged'), (4, 'Withdrawn'), (5, 'Assigned'), (6, 'Stale')], default=0)),
                ('turn', models.BigIntegerField(default=0)),
                ('purpose', models.CharField(blank=True, choices=[('practice', 'Practice'), ('common', 'Common'), ('repeat', 'Repeat')], max_length=8)),
                ('not_before', models.FloatField(default=0)),
                ('parked', models.BooleanField(default=False)),
                ('assessor', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='tasks', to='assessment.assessor')),
                ('batch', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='tasks', to='assessment.batch')),
                ('judgment', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='assessment.judgment')),
                ('pair', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='tasks', to='assessment.pair')),
            ],
        ),
        migrations.AddField(
            model_name='judgment',
            name='task',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='history', to='assessment.task'),
        ),
        migrations.CreateModel(
            name='Term',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('key', models.TextField()),
                ('language', models.CharField(max_length=8)),
                ('term', models.TextField()),
                ('targets', models.TextField()),
                ('preferred', models.BooleanField()),
                ('lexicon', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='assessment.lexicon')),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to='assessment.campaign')),
                ('lead', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Topic',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('queries', models.JSONField(default=dict)),
                ('descriptions', models.JSONField(default=dict)),
                ('narratives', models.JSONField(default=dict)),
                ('revision', models.PositiveIntegerField(default=1)),
                ('key', models.TextField()),
                ('meaning_since', models.PositiveIntegerField(default=0)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='topics', to='assessment.campaign')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('queries', models.JSONField(default=dict)),
                ('descriptions', models.JSONField(default=dict)),
                ('narratives', models.JSONField(default=dict)),
                ('revision', models.PositiveIntegerField(default=1)),
                ('meaning_changed', models.BooleanField(default=False)),
                ('replaced_at', models.DateTimeField(auto_now_add=True)),
                ('topic', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='earlier', to='assessment.topic')),
            ],
        ),
        migrations.CreateModel(
            name='ResultList',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('hits', models.PositiveBigIntegerField(null=True)),
                ('request', models.TextField(blank=True)),
                ('searched_at', models.DateTimeField(null=True)),
                ('records', models.TextField(blank=True)),
                ('all_ids', models.TextField(blank=True)),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='lists', to='assessment.run')),
                ('topic', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='assessment.topic')),
            ],
        ),
        migrations.CreateModel(
            name='Query',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('query_set', models.TextField()),
                ('source', models.CharField(blank=True, max_length=8)),
                ('language', models.CharField(max_length=8)),
                ('text', models.TextField()),
                ('method', models.TextField(blank=True)),
                ('steps', models.JSONField(default=list)),
                ('coverage', models.JSONField(default=list)),
                ('topic', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='assessment.topic')),
            ],
        ),
        migrations.AddField(
            model_name='pair',
            name='topic',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='pairs', to='assessment.topic'),
        ),
        migrations.CreateModel(
            name='Harvested',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('hits', models.PositiveBigIntegerField(null=True)),
                ('request', models.TextField(blank=True)),
                ('searched_at', models.DateTimeField(null=True)),
                ('records', models.TextField(blank=True)),
                ('all_ids', models.TextField(blank=True)),
                ('system', models.TextField()),
                ('query_set', models.TextField()),
                ('source', models.CharField(blank=True, max_length=8)),
                ('language', models.CharField(max_length=8)),
                ('topic', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='assessment.topic')),
            ],
        ),
        migrations.AddField(
            model_name='batch',
            name='topic',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='assessment.topic'),
        ),
        migrations.CreateModel(
            name='UploadPart',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('path', models.TextField()),
                ('data', models.BinaryField()),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='assessment.job')),
            ],
        ),
        migrations.AddConstraint(
            model_name='assessor',
            constraint=models.UniqueConstraint(fields=('campaign', 'name'), name='assessor_once'),
        ),
        migrations.AddConstraint(
            model_name='assessor',
            constraint=models.UniqueConstraint(fields=('campaign', 'user'), name='account_once_per_campaign'),
        ),
        migrations.AddConstraint(
            model_name='record',
            constraint=models.UniqueConstraint(fields=('campaign', 'key'), name='record_once'),
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(fields=('campaign', 'number'), name='release_once'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(fields=('campaign', 'name'), name='run_once'),
        ),
        migrations.AddIndex(
            model_name='stem',
            index=models.Index(fields=['lexicon', 'stem'], name='stem_by_text'),
        ),
        migrations.AddConstraint(
            model_name='system',
            constraint=models.UniqueConstraint(fields=('campaign', 'name'), name='system_once'),
        ),
        migrations.AddConstraint(
            model_name='system',
            constraint=models.UniqueConstraint(condition=models.Q(('is_original', True)), fields=('campaign',), name='one_original'),
        ),
        migrations.AddConstraint(
            model_name='system',
            constraint=models.UniqueConstraint(condition=models.Q(('has_translations', True)), fields=('campaign',), name='one_translator'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(fields=['batch', 'state', 'shuffle'], name='next_in_batch'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(fields=['assessor', 'state', 'turn'], name='held_by_assessor'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(fields=('pair', 'slot', 'round', 'rendition'), name='slot_once'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(fields=('pair', 'assessor', 'round', 'rendition'), name='one_task_per_assessor'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('assessor', None), ('state__in', [0, 4])), models.Q(('assessor__isnull', False), ('state__in', [1, 2, 3, 5, 6])), _connector='OR'), name='held_by_someone'),
        ),
        migrations.AddIndex(
            model_name='judgment',
            index=models.Index(fields=['assessor', 'kind'], name='judged_by_assessor'),
        ),
        migrations.AddConstraint(
            model_name='judgment',
            constraint=models.UniqueConstraint(fields=('pair', 'assessor', 'key'), name='judgment_once'),
        ),
        migrations.AddConstraint(
            model_name='judgment',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('grade__isnull', False), ('kind__in', ['grade', 'adjudication'])), models.Q(('grade', None), ('kind__in', ['skip', 'flag', 'reopening'])), _connector='OR'), name='only_grades_have_a_grade'),
        ),
        migrations.AddIndex(
            model_name='term',
            index=models.Index(fields=['lexicon', 'key'], name='term_by_key'),
        ),
        migrations.AddIndex(
            model_name='term',
            index=models.Index(fields=['lexicon', 'number'], name='term_by_number'),
        ),
        migrations.AddConstraint(
            model_name='topic',
            constraint=models.UniqueConstraint(fields=('campaign', 'key'), name='topic_once'),
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.UniqueConstraint(fields=('topic', 'revision'), name='revision_once'),
        ),
        migrations.AddConstraint(
            model_name='resultlist',
            constraint=models.UniqueConstraint(fields=('run', 'topic'), name='list_once'),
        ),
        migrations.AddConstraint(
            model_name='query',
            constraint=models.UniqueConstraint(fields=('topic', 'query_set', 'source', 'language'), name='query_once'),
        ),
        migrations.AddConstraint(
            model_name='pair',
            constraint=models.UniqueConstraint(fields=('topic', 'record'), name='pair_once'),
        ),
        migrations.AddConstraint(
            model_name='harvested',
            constraint=models.UniqueConstraint(fields=('topic', 'system', 'query_set', 'source', 'language'), name='harvested_once'),
        ),
        migrations.AddConstraint(
            model_name='batch',
            constraint=models.UniqueConstraint(fields=('topic', 'language', 'slot'), name='batch_once'),
        ),
    ]
