/** Linux hosts, containers and cloud accounts. */
export const SERVERS: string = `
server|서버|サーバー|サーバ
host|호스트|ホスト
virtual machine|vm|가상 머신|仮想マシン
vps|virtual private server|가상 서버|仮想サーバー
instance|인스턴스|インスタンス
operating system|os|운영체제|オペレーティングシステム
kernel|커널|カーネル
boot|부팅|부트|ブート
cpu|processor|씨피유|프로세서|プロセッサ
memory|ram|메모리|メモリ
swap|스왑|스와프|スワップ
disk|디스크|ディスク
storage|스토리지|저장 공간|ストレージ
capacity|용량|容量
usage|utilization|사용량|사용률|使用量|使用率
load|부하|負荷
partition|파티션|パーティション
volume|볼륨|ボリューム
mount|마운트|マウント
filesystem|file system|파일 시스템|ファイルシステム
file|파일|ファイル
directory|folder|dir|디렉터리|디렉토리|폴더|ディレクトリ|フォルダ
path|경로|パス
symlink|symbolic link|심볼릭 링크|심링크|シンボリックリンク
temporary|temp|tmp|임시|一時的
process|프로세스|プロセス
daemon|데몬|デーモン
service|서비스|サービス
background|백그라운드|バックグラウンド
cron|crontab|cronjob|크론|크론탭|クーロン|定期実行
schedule|scheduler|스케줄|스케줄러|예약|スケジュール
batch|bulk|배치|일괄|バッチ|一括
shell|シェル
shell script|쉘 스크립트|셸 스크립트|シェルスクリプト
terminal|console|터미널|콘솔|ターミナル|コンソール
command|cmd|명령|명령어|커맨드|コマンド
cli|command line|명령줄|커맨드라인|コマンドライン
script|스크립트|スクリプト
environment variable|env var|env|환경 변수|環境変数
config|configuration|configure|settings|설정|컨피그|設定
log|logging|로그|로깅|ログ
log rotation|logrotate|로그 로테이션|로그 순환|ログローテーション
monitor|monitoring|모니터링|감시|監視|モニタリング
alert|alarm|알람|경보|얼럿|アラート
metric|메트릭|지표|メトリクス
threshold|임계값|임계치|閾値|しきい値
health check|healthcheck|헬스 체크|상태 확인|ヘルスチェック|死活監視
uptime|availability|가동 시간|가용성|업타임|可用性|稼働率
backup|back up|백업|バックアップ
restore|recover|recovery|복원|복구|復元|復旧|リストア
snapshot|스냅샷|スナップショット
retention|보존|보관 기간|保持期間|保存期間
archive|아카이브|アーカイブ
container|컨테이너|コンテナ
image|이미지|イメージ
registry|레지스트리|レジストリ
cluster|클러스터|クラスタ
pod|파드|ポッド
namespace|네임스페이스|名前空間
cloud|클라우드|クラウド
region|리전|リージョン
bucket|버킷|バケット
serverless|서버리스|サーバーレス
infrastructure|infra|인프라|インフラ
provision|프로비저닝|プロビジョニング
scale|scaling|스케일링|확장|スケール
autoscaling|auto scaling|오토스케일링|자동 확장|オートスケール
failover|페일오버|장애 조치|フェイルオーバー
redundancy|high availability|이중화|고가용성|冗長化
quota|쿼터|할당량|クォータ
resource|리소스|자원|リソース
cost|비용|요금|コスト|費用|料金
billing|invoice|과금|청구|請求|課金
maintenance|점검|유지 보수|メンテナンス|保守
timezone|time zone|tz|시간대|타임존|タイムゾーン
locale|로케일|ロケール
remote|원격|리모트|リモート
local|로컬|ローカル
hosting|호스팅|ホスティング
worker|워커|ワーカー
`;
