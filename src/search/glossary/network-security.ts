/** Networks, mail, access and security. */
export const NETWORK_SECURITY: string = `
network|네트워크|ネットワーク
port|포트|ポート
firewall|방화벽|파이어월|ファイアウォール
ip|ip address|아이피|ipアドレス
domain|도메인|ドメイン
subdomain|서브도메인|하위 도메인|サブドメイン
dns|name resolution|디엔에스|名前解決
nameserver|name server|네임서버|ネームサーバー
proxy|프록시|プロキシ
reverse proxy|리버스 프록시|역방향 프록시|リバースプロキシ
load balancer|load balancing|로드 밸런서|부하 분산|ロードバランサー|負荷分散
gateway|게이트웨이|ゲートウェイ
tunnel|터널|터널링|トンネル
vpn|virtual private network|가상 사설망
subnet|서브넷|サブネット
socket|소켓|ソケット
websocket|웹소켓|ウェブソケット
traffic|트래픽|トラフィック
bandwidth|대역폭|帯域
packet|패킷|パケット
protocol|프로토콜|プロトコル
inbound|ingress|인바운드|인그레스|インバウンド
outbound|egress|아웃바운드|アウトバウンド
forwarding|포워딩|転送
external|외부|外部
internal|내부|内部
public|공개|퍼블릭|公開
private|비공개|프라이빗|사설|非公開|プライベート
expose|exposure|노출|露出
cdn|content delivery network|콘텐츠 전송 네트워크
certificate|cert|인증서|証明書
tls|ssl|에스에스엘|https
email|e-mail|mail|이메일|메일|メール
spam|junk mail|스팸|スパム|迷惑メール
bounce|반송|バウンス
security|보안|セキュリティ
authentication|authenticate|auth|authn|인증|認証
authorization|authz|권한 부여|認可
permission|privilege|권한|퍼미션|権限|パーミッション
access|접근|액세스|アクセス
owner|ownership|소유자|소유권|所有者
account|계정|アカウント
user|사용자|유저|ユーザー
admin|administrator|관리자|어드민|管理者
root|superuser|루트|슈퍼유저|ルート
role|역할|ロール
login|log in|sign in|signin|로그인|ログイン
logout|log out|sign out|로그아웃|ログアウト
signup|sign up|회원 가입|가입|会員登録|サインアップ
password|passwd|비밀번호|비번|패스워드|암호|パスワード
secret|시크릿|비밀값|비밀 정보|シークレット|機密情報
credential|자격 증명|인증 정보|크리덴셜|認証情報
token|토큰|トークン
api key|apikey|api 키|apiキー
ssh key|ssh 키|ssh鍵
private key|개인키|비밀키|秘密鍵
public key|pubkey|공개키|公開鍵
2fa|mfa|two-factor|2단계 인증|이중 인증|二段階認証|多要素認証
sso|single sign-on|통합 로그인|シングルサインオン
session|세션|セッション
encrypt|encryption|암호화|暗号化
decrypt|decryption|복호화|復号
plaintext|plain text|평문|平文
hash|해시|해싱|ハッシュ
signature|signing|서명|署名
checksum|체크섬|チェックサム
rotate|rotation|로테이션|ローテーション
vulnerability|cve|취약점|脆弱性
attack|공격|攻撃
hacked|compromised|intrusion|해킹|침해|침입|不正アクセス|侵害
brute force|무차별 대입|브루트포스|総当たり
malware|악성 코드|멀웨어|マルウェア|virus|바이러스|ウイルス
injection|인젝션|インジェクション
xss|cross-site scripting|크로스 사이트 스크립팅|クロスサイトスクリプティング
csrf|xsrf|cross-site request forgery|요청 위조
cors|cross-origin|교차 출처|クロスオリジン
allowlist|whitelist|허용 목록|화이트리스트|許可リスト|ホワイトリスト
blocklist|blacklist|denylist|차단 목록|블랙리스트|ブラックリスト
rate limit|throttle|속도 제한|요청 제한|레이트 리밋|스로틀링|スロットリング|レート制限
audit|감사 로그|보안 감사|監査|audit log|audit trail|監査ログ
personal data|pii|개인 정보|個人情報|personal information|개인 식별 정보
redact|mask|마스킹|マスキング
sanitize|sanitise|새니타이즈|サニタイズ
bot|crawler|크롤러|ボット|クローラー
sandbox|샌드박스|サンドボックス
isolate|isolation|격리|隔離
ssh|secure shell|에스에스에이치|セキュアシェル
bastion|jump host|jump server|배스천|점프 서버|踏み台
waf|web application firewall|웹 방화벽|ウェブアプリケーションファイアウォール
ddos|denial of service|디도스|서비스 거부 공격|ddos攻撃
ttl|time to live|유효 시간|生存時間
localhost|loopback|127.0.0.1|로컬호스트|루프백|ローカルホスト
upstream|업스트림|アップストリーム
origin|오리진|オリジン
static ip|fixed ip|고정 ip|固定ip
port forwarding|포트 포워딩|ポートフォワーディング
wildcard|와일드카드|ワイルドカード
registrar|도메인 등록 기관|레지스트라|レジストラ
dns record|dns 레코드|dnsレコード
mx record|mail exchanger|mx 레코드|mxレコード
smtp|mail server|mail relay|메일 서버|メールサーバー
spf|sender policy framework|spf 레코드|spfレコード
dkim|domainkeys|dkim 서명|dkim署名
dmarc|디마크|dmarcレコード
deliverability|도달률|到達率
unsubscribe|수신 거부|구독 취소|配信停止
newsletter|뉴스레터|メルマガ|ニュースレター
sender|발신자|보낸 사람|送信者
recipient|수신자|받는 사람|宛先
inbox|mailbox|받은 편지함|메일함|受信トレイ
sms|text message|문자 메시지|ショートメッセージ
polling|poll|폴링|ポーリング
least privilege|minimal permissions|최소 권한|最小権限
hardening|harden|하드닝|보안 강화|堅牢化
access control|acl|rbac|접근 제어|접근 통제|アクセス制御
oauth|oauth2|오어스|オーオース
jwt|json web token|jwt 토큰|jwtトークン
passkey|webauthn|패스키|パスキー
otp|one-time password|일회용 비밀번호|ワンタイムパスワード
captcha|캡차|캡챠|자동 입력 방지|キャプチャ認証
csp|content security policy|콘텐츠 보안 정책|コンテンツセキュリティポリシー
supply chain|공급망|サプライチェーン
penetration test|pentest|모의 해킹|침투 테스트|ペネトレーションテスト
phishing|피싱|フィッシング
spoofing|impersonation|스푸핑|사칭|なりすまし
tamper|tampering|변조|위변조|改ざん
privacy|프라이버시|개인 정보 보호|プライバシー
consent|opt-in|동의|同意
compliance|컴플라이언스|규정 준수|コンプライアンス
sensitive|confidential|민감|기밀|대외비|機密
terms of service|이용 약관|약관|利用規約
vault|secret manager|secret store|볼트|시크릿 매니저|シークレットマネージャー
password manager|비밀번호 관리자|パスワードマネージャー
certificate authority|인증 기관|認証局
self-signed|자체 서명|自己署名
`;
