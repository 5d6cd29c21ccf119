package system

import (
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/settings"
)

// settingNames maps the JSON name of each setting to its label in the audit log. A setting that is missing here is logged
// under its JSON name.
var settingNames = map[string]fault.Text{
	"appId":           fault.NewText("应用 ID", "App ID"),
	"agentId":         fault.NewText("AgentId", "Agent ID"),
	"enterprise":      fault.NewText("企业", "Enterprise"),
	"cards":           fault.NewText("消息卡片", "Cards"),
	"apiUrl":          fault.NewText("接口地址", "API address"),
	"loginUrl":        fault.NewText("登录页地址", "Sign-in page"),
	"metadataUrl":     fault.NewText("元数据地址", "Metadata address"),
	"metadata":        fault.NewText("元数据", "Metadata"),
	"vendor":          fault.NewText("服务商", "Vendor"),
	"accessKey":       fault.NewText("密钥 ID", "Key ID"),
	"signName":        fault.NewText("短信签名", "Signature"),
	"template":        fault.NewText("模板", "Template"),
	"sdkAppId":        fault.NewText("SDK AppID", "SDK app ID"),
	"region":          fault.NewText("地域", "Region"),
	"endpoint":        fault.NewText("接口地址", "Endpoint"),
	"titleAttribute":  fault.NewText("职位属性", "Job title attribute"),
	"numberAttribute": fault.NewText("工号属性", "Employee number attribute"),
	"units":           fault.NewText("同步组织单位", "Units as departments"),
	"domain":          fault.NewText("域名", "Domain"), "title": fault.NewText("产品名称", "Product title"),
	"watermark": fault.NewText("控制台水印", "Console watermark"), "watermarkText": fault.NewText("水印文字", "Watermark text"),
	"settingsPanel": fault.NewText("设置面板", "Settings panel"), "auditDays": fault.NewText("审计日志保留天数", "Days to keep the audit log"),
	"recordDays": fault.NewText("实名记录保留天数", "Days to keep attendance records"),

	"passwordMinLength": fault.NewText("密码最小长度", "Shortest password"), "passwordKinds": fault.NewText("密码字符种类", "Kinds of character in a password"),
	"passwordHistory": fault.NewText("不能重复最近几次的密码", "Passwords that cannot be used again"), "passwordDays": fault.NewText("密码有效期（天）", "Days until a password expires"),
	"passwordWarningDays": fault.NewText("密码到期前提醒（天）", "Days of warning"), "refuseCommonPasswords": fault.NewText("禁止常见弱密码", "Refuse common passwords"),
	"idleMinutes": fault.NewText("无操作自动退出（分钟）", "Idle timeout in minutes"), "sessionHours": fault.NewText("登录最长有效期（小时）", "Longest session in hours"),
	"maxSessions": fault.NewText("同时登录的设备数", "Sessions at once"), "dormantDays": fault.NewText("长期未使用自动停用（天）", "Days until a dormant account is disabled"),
	"signInNotice": fault.NewText("提示上次登录", "Notice of the last sign-in"), "adminNetworks": fault.NewText("管理员网络", "Administrators’ networks"),
	"twoStepAdmins":      fault.NewText("所有者和管理员须两步验证", "Two-step verification for the owner and administrators"),
	"twoStepGroupAdmins": fault.NewText("企业管理员须两步验证", "Two-step verification for enterprise administrators"),
	"twoStepAuditors":    fault.NewText("审计员须两步验证", "Two-step verification for auditors"),
	"twoStepMembers":     fault.NewText("成员须两步验证", "Two-step verification for members"),

	"maxStreams": fault.NewText("同时直播的会议数", "Streams at once"), "fullHd": fault.Untranslated("1080p"),

	"alwaysCaptcha": fault.NewText("始终要求图片验证码", "Always ask for a captcha"), "emailCode": fault.NewText("邮箱验证码登录", "Sign-in by mailed code"),
	"registration": fault.NewText("自助注册", "Self-registration"), "contact": fault.NewText("求助联系人", "Whom to ask for help"),

	"host": fault.NewText("SMTP 服务器", "SMTP server"), "port": fault.NewText("端口", "Port"), "security": fault.NewText("加密方式", "Encryption"),
	"rootCertificate": fault.NewText("根证书", "Root certificate"), "username": fault.NewText("用户名", "User name"), "password": fault.NewText("密码", "Password"),
	"from": fault.NewText("发件地址", "Sender address"), "oauth": fault.Untranslated("OAuth"), "tokenUrl": fault.NewText("令牌地址", "Token address"),
	"scope": fault.NewText("权限范围", "Scope"),

	"url": fault.NewText("地址", "Address"), "headers": fault.NewText("请求头", "Headers"), "body": fault.NewText("请求体", "Body"),
	"secret": fault.NewText("密钥", "Secret"), "success": fault.NewText("成功标志", "Sign of success"),

	"enabled": fault.NewText("启用", "Enabled"), "startTls": fault.Untranslated("StartTLS"), "bindDn": fault.NewText("查询账号", "Bind DN"),
	"bindPassword": fault.NewText("查询密码", "Bind password"), "baseDn": fault.NewText("搜索起点", "Base DN"), "filter": fault.NewText("用户过滤器", "User filter"),
	"loginAttribute": fault.NewText("登录名属性", "Login attribute"), "nameAttribute": fault.NewText("姓名属性", "Name attribute"),
	"emailAttribute": fault.NewText("邮箱属性", "E-mail attribute"), "phoneAttribute": fault.NewText("手机号属性", "Phone attribute"),
	"groupAttribute": fault.NewText("企业属性", "Enterprise attribute"), "syncMinutes": fault.NewText("同步间隔（分钟）", "Minutes between syncs"),

	"issuer": fault.NewText("颁发者", "Issuer"), "clientId": fault.NewText("客户端 ID", "Client ID"), "clientSecret": fault.NewText("客户端密钥", "Client secret"),
	"createUsers": fault.NewText("自动创建账号", "Create accounts"), "trustEmail": fault.NewText("信任未验证的邮箱", "Trust unverified addresses"),

	"apiKey": fault.NewText("API 密钥", "API key"), "model": fault.NewText("模型", "Model"), "language": fault.NewText("语言", "Language"),
	"vocabulary": fault.NewText("热词", "Vocabulary"), "partLength": fault.NewText("每次发送的字数", "Characters in one request"),
	"receiver": fault.NewText("日志服务器", "Receiver"), "clientCertificate": fault.NewText("客户端证书", "Client certificate"), "clientKey": fault.NewText("客户端私钥", "Client key"),
	"maxTokens": fault.NewText("回答的最大 token 数", "Tokens in one answer"),
}

// settingsChanges describes every field that differs. It walks the sections by reflection, so a new setting is audited
// without further work.
func settingsChanges(before, after settings.System) (changes audit.Changes) {
	changes.Secret(fault.NewText("图片", "Image"), before.Logo, after.Logo)
	for i, section := range after.Sections() {
		secrets, _ := section.Secrets()
		was, is := reflect.ValueOf(before.Sections()[i]).Elem(), reflect.ValueOf(section).Elem()
		for _, field := range reflect.VisibleFields(is.Type()) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			name, old, value := cmp.Or(settingNames[key], fault.Untranslated(key)), was.FieldByIndex(field.Index), is.FieldByIndex(field.Index)
			switch {
			case field.Anonymous: // Its own fields follow.
			case value.Kind() == reflect.Bool:
				changes.Bool(name, old.Bool(), value.Bool())
			// An SMS gateway's key is often typed straight into its request body, and a certificate is too long to read.
			case secrets[key] != nil, key == "body", key == "rootCertificate", key == "clientCertificate", key == "metadata":
				changes.Secret(name, old.String(), value.String())
			case key == "addresses" && section == settings.Section(&after.Streaming):
				changes = append(changes, streamAddressChanges(before.Streaming.List(), after.Streaming.List())...)
			case key == "url", key == "tokenUrl", key == "issuer", key == "metadataUrl":
				logAddress(&changes, name, old.String(), value.String(), section == settings.Section(&after.SMS))
			default:
				changes.Text(name, fmt.Sprint(old), fmt.Sprint(value))
			}
		}
	}
	return changes
}

// logAddress records a changed URL without the parts that may hold a key: the user, the query and, with hidePath, the path.
func logAddress(changes *audit.Changes, name fault.Text, before, after string, hidePath bool) {
	public := func(address string) string {
		u, err := url.Parse(address)
		if err != nil || u.Host == "" {
			return ""
		}
		if hidePath {
			u.Path = ""
		}
		return u.Scheme + "://" + u.Host + u.Path
	}
	if public(before) == public(after) {
		changes.Secret(name, before, after)
	} else {
		changes.Text(name, public(before), public(after))
	}
}
